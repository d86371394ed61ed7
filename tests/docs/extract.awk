# Turns the code blocks of one page, whose path is in `page`, into files in the current folder.
# docs/testing.md gives the conventions. With STEM for the page and a line of it, the files are:
#
#   STEM.c, STEM.cpp   a program
#   STEM.expected      what it prints
#   STEM.excerpt       a path, and then lines that the file there must hold
#   STEM.file          a name, and then the text of a file that the page's programs can read

function refuse(why) {
    printf "%s:%d: %s\n", page, NR, why >"/dev/stderr"
    refused = 1
}

function stem(line,    name) {
    name = page
    gsub(/\//, "-", name)
    return name "-" line
}

function write(file, text) {
    printf "%s", text >file
    close(file)
}

# So that the compiler's messages name the page.
function origin(line) {
    return "#line " line " \"" page "\"\n"
}

function begin_program(in_language, line) {
    end_program()
    program = stem(line)
    program_language = in_language
    outside = inside = expected = ""
    is_whole = 0
}

function end_program(    source, makes_world) {
    if (program == "") return
    if (is_whole) {
        source = outside
    } else {
        makes_world = inside ~ /\nkith_world \*world =/
        source = "#include <kith/kith.h>\n#include <stdio.h>\n" outside "int main(void) {\n"
        if (!makes_world) source = source "kith_world *world = kith_world_new(NULL);\n"
        source = source inside
        if (inside !~ /\nkith_world_free\(world\);/) source = source "kith_world_free(world);\n"
        source = source "}\n"
    }
    # kith reports on stderr, and the page shows both streams in the order of a terminal.
    source = source "#include <stdio.h>\n__attribute__((constructor)) static void unbuffer(void) {\n"
    write(program "." program_language, source "setvbuf(stdout, NULL, _IONBF, 0);\n}\n")
    write(program ".expected", expected)
    program = ""
}

# Sorts the block's lines into the definitions above main() and the statements inside it.
function add_to_program(    i, line, code, depth, is_definition, was_definition) {
    for (i = 1; i <= count; i++) {
        line = lines[i]
        if (line ~ /^(#|(typedef|static|extern|template|namespace|using)[ <])/) is_definition = 1
        if (line ~ /^(struct|class|enum|union)[^=(]*\{/) is_definition = 1
        if (i == 1 || is_definition != was_definition) line = origin(first + i) line
        was_definition = is_definition
        if (!is_definition) {
            inside = inside line "\n"
            continue
        }
        outside = outside line "\n"
        code = lines[i]
        sub(/ *(\/\*.*\*\/|\/\/.*)$/, "", code)
        depth += gsub(/[{(]/, "&", code) - gsub(/[})]/, "&", code)
        if (depth == 0 && (code ~ /[;}]$/ || code ~ /^#.*[^\\]$/)) is_definition = 0
    }
}

function end_block(    i, text, is_code) {
    for (i = 1; i <= count; i++) text = text lines[i] "\n"
    is_code = language == "c" || language == "cpp"
    if (mark == "excerpt" || mark == "file") write(stem(first) "." mark, mark_argument "\n" text)

    if (language == "text" && awaits_output) expected = expected text
    awaits_output = 0
    if (is_code && text ~ /(^|\n)int main\(/) {
        begin_program(language, first)
        outside = origin(first + 1) text
        is_whole = awaits_output = 1
    } else if (is_code && mark != "excerpt") {
        if (program == "" || is_whole || language != program_language) begin_program(language, first)
        add_to_program()
        awaits_output = 1
    }
    language = mark = ""
}

language != "" {
    if ($0 == "```") end_block()
    else lines[++count] = $0
    next
}

/^```(c|cpp|text|sh|json|meson|cmake|ini)$/ { language = substr($0, 4); first = NR; count = 0; next }
/^[ >]*(```|~~~)/ { refuse("a fence starts its line, and names a language that extract.awk lists") }
/^<!-- (excerpt|file): [^ ]+ -->$/ { mark = substr($2, 1, length($2) - 1); mark_argument = $3; next }
/^<!--/ { refuse("this is not a mark that extract.awk knows") }
/^#/ { awaits_output = 0 }
/^    / && follows_blank { refuse("an indented block is not tested; give it a fence") }
/./ && mark != "" { refuse("a mark must be followed by its block"); mark = "" }
{ follows_blank = $0 == "" }

END {
    if (language != "") refuse("the last block is not closed")
    end_program()
    exit refused
}
