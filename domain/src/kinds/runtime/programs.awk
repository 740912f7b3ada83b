
# Works out what one simple command runs, reads and changes.

BEGIN {
    KEYWORD = "^([!{}]|if|then|elif|else|do|while|until|[A-Za-z_][A-Za-z0-9_]*[+]?=.*)$"
    WRAPPER = "^(env|sudo|doas|command|builtin|exec|nohup|nice|ionice|time|timeout|xargs|" \
        "stdbuf|setsid|watch|flock|busybox|npx|uvx)$"
    SHELL = "^(sh|bash|dash|zsh|ksh|ash|fish)$"
    INTERPRETER = "^(python[0-9.]*|node|bun|deno|ruby|perl|php)$"
    READS_NOTHING = "^(:|echo|printf|ls|stat|test|[[][[]?|basename|dirname|realpath|which|type|" \
        "export|unset|true|false|find|for|case|cd|pushd)$"
    EDITS_ALL = "^(tee|rm|rmdir|mv|touch|truncate|chmod|chown|mkdir|unlink|shred|patch|" \
        "git (rm|mv|restore))$"
    EDITS_LAST = "^(cp|ln|install|rsync|scp)$"
    TAKES_PATTERN = "^(grep|egrep|fgrep|rg|sed|awk|git grep)$"
    GIT_READS = "^git (add|blame|cat-file|diff|grep|hash-object|log|show)$"
}

function joined(word, first, last,    text, i) {
    for (i = first; i <= last; i++)
        text = text " " word[i]
    return text
}

function base_name(path) {
    sub(/^.*\//, "", path)
    return path
}

function check_words(word, is_glob, count,    first, i) {
    for (first = 1; first <= count && word[first] ~ KEYWORD; first++)
        is_plain = 0
    if (first > count)
        return
    check_program(word, is_glob, first, count, 1)
    # Each wrapper has options of its own, so any of the next words may be the program.
    if (base_name(word[first]) ~ WRAPPER && (word[first] word[first + 1]) !~ /^command-[vV]$/)
        for (i = first + 1; i <= count && i <= first + 16; i++)
            if (word[i] !~ /^-/ && word[i] !~ KEYWORD)
                check_program(word, is_glob, i, count, 0)
    for (i = first + 1; i < count; i++)
        if (word[i] ~ /^-(exec|execdir|ok)$/)
            check_program(word, is_glob, i + 1, count, 0)
}

# `is_direct` says that the command starts with this program, where a harness's own rules see it.
function check_program(word, is_glob, first, count, is_direct,    program, rest, start) {
    program = base_name(word[first])
    rest = joined(word, first + 1, count)
    check("command", word[first] rest, is_direct)
    if (program != word[first])
        check("command", program rest, 0)
    if (program == "git") {
        start = first++
        while (first <= count && word[first] ~ /^-/)
            first += word[first] ~ /^(-[Cc]|--git-dir|--work-tree|--namespace)$/ ? 2 : 1
        if (first > count)
            return
        if (first > start + 1)
            check("command", "git" joined(word, first, count), 0)
        program = "git " word[first]
    }
    if (program == "cd" || program == "pushd")
        cwd = resolved(count > first ? word[count] : "~")
    else if (program == "echo" || program == "printf")
        piped_text = rest
    else if (program == "eval")
        scan_text(rest)
    else if (program ~ SHELL && scan_shell_argument(word, first, count))
        return
    if (has_path_rules && program !~ WRAPPER)
        check_operands(program, word, is_glob, first + 1, count)
}

# Checks the commands that a shell is given as text. Returns false if it runs a file instead.
function scan_shell_argument(word, first, count,    i, takes_text, text) {
    for (i = first + 1; i <= count && word[i] ~ /^[-+]/; i++) {
        if (word[i] ~ /^-[a-z]*c/)
            takes_text = 1
        if (word[i] ~ /^[-+][a-z]*o$/)
            i++
    }
    if (i <= count && !takes_text)
        return 0
    shell_reads_input = !takes_text
    text = takes_text ? word[i] : piped_text
    piped_text = ""
    scan_text(text)
    return 1
}

function check_operands(program, word, is_glob, first, count,    options, action, skips, i) {
    options = joined(word, first, count)
    action = "read"
    if (program ~ EDITS_ALL || (program ~ /^(sed|perl)$/ && options ~ / (-[a-zA-Z]*i|--in-place)/))
        action = "edit"
    else if (program ~ READS_NOTHING || (program ~ /^git / && program !~ GIT_READS))
        return
    skips = program ~ TAKES_PATTERN && options !~ / -f/
    for (i = first; i <= count; i++) {
        if (word[i] ~ /^--exclude(-dir)?$/)
            i++
        else if (word[i] ~ /^--exclude/)
            continue
        else if (skips && word[i] !~ /^-/)
            skips = 0
        else if ((i == count && program ~ EDITS_LAST) || (program == "dd" && word[i] ~ /^of=/))
            check_operand("edit", word[i], is_glob[i])
        else
            check_operand(action, word[i], is_glob[i])
        if (program ~ INTERPRETER)
            check_quoted_paths(word[i])
    }
}

# A path may also follow a prefix, as in `--file=PATH`, `@PATH` and `HEAD:PATH`.
function check_operand(action, text, is_glob,    lister, match_path) {
    if (text == "" || !has_path_rules)
        return
    if (text !~ /^-/)
        check_path(action, text)
    if (text !~ /:\/\// && match(text, /^[^ \/]*[=@:]/))
        check_path(action, substr(text, RLENGTH + 1))
    # The shell expands the pattern, which has none of the characters that could make it run code.
    if (is_glob && text ~ /^[]A-Za-z0-9_.\/*?+@%,=![-]+$/) {
        lister = "cd '" replaced(cwd, "'", "'\\''") "' 2>/dev/null && printf '%s\\n' " text
        while ((lister | getline match_path) > 0)
            check_path(action, match_path)
        close(lister)
    }
}

function check_quoted_paths(code,    part, count, i) {
    count = split(code, part, /["']/)
    for (i = 2; i < count; i += 2)
        check_path("read", part[i])
}
