# Reads Doxygen's XML, and fails on each declaration that has no description in any of it, or that
# is in no topic. Doxygen itself does not warn of an enum's values, nor of a header without @file.

function text_of(line) {
    gsub(/<[^>]*>|[ \t]/, "", line)
    return line
}

/<compounddef / { is_scope = $0 ~ /kind="(struct|union|class|namespace)"/; depth = 1 }
/<(memberdef|enumvalue) / { name[++depth] = ""; is_loose[depth] = $0 ~ / id="[^"]*_8h(pp)?_1/ }
/<compoundname>/ { name[1] = text_of($0); scope = is_scope ? name[1] "::" : "" }
/<name>/ && depth > 1 && name[depth] == "" { name[depth] = scope text_of($0) }

/<(brief|detailed)description>/ { in_description = 1 }
in_description && text_of($0) != "" { described[name[depth]] = 1 }
/<\/(brief|detailed)description>/ { in_description = 0 }

/<\/(memberdef|enumvalue)>/ {
    if (is_loose[depth]) loose[name[depth]] = 1
    declared[name[depth--]] = 1
}
/<\/compounddef>/ && scope != "" { declared[name[1]] = 1 }

END {
    for (each in declared) {
        count++
        if (!(each in described)) print each " is not documented"
        else if (each in loose) print each " is in no topic of docs/reference.dox"
        else continue
        failed = 1
    }
    if (count == 0) print "there are no declarations"
    exit failed || count == 0
}
