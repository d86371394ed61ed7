/* Criterion starts libgit2, for its diffs, in the process of every test. Debian's libgit2 then
 * parses all the machine's TLS certificates, which takes longer than most tests do. This stands in
 * for the function that reads them. */

int mbedtls_x509_crt_parse_file(void *chain, const char *path);

int mbedtls_x509_crt_parse_file(void *chain, const char *path) {
    (void)chain;
    (void)path;
    return 0;
}
