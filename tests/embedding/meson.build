# kith as its users meet it, from outside the checkout. scripts/embeddings runs a wider matrix.

demanding = ['-Dkith:werror=true', '-Dunity=on', '-Db_lto=true', '-Dc_std=c2x']
embedding_tests = {
  'headers-as-c11': ['headers.sh', ['c11']],
  'headers-as-c++17': ['headers.sh', ['c++17']],
  'subproject': ['subproject.sh'],
  'wrap-git': ['engine.sh', ['git', 'system', '-Down_xxhash=after-kith'] + demanding],
  'wrap-tarball': ['engine.sh', ['tarball', 'engine', '-Down_xxhash=before-kith']],
  'wrap-of-xxhash': ['engine.sh', ['folder', 'wrap', '-Down_xxhash=before-kith']],
  'installed-static': ['install.sh', ['static']],
  'installed-shared': ['install.sh', ['shared']],
  'installed-both': ['install.sh', ['both']],
  'reload-static': ['reload.sh', ['static']],
  'reload-shared': ['reload.sh', ['shared']],
}

foreach name, command : embedding_tests
  test(
    name,
    find_program(command[0]),
    args: command.get(1, []),
    env: {'CC': ' '.join(cc.cmd_array())},
    suite: 'embedding',
    timeout: 300,
  )
endforeach
