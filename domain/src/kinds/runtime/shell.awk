
# Splits a shell command line into its simple commands, and hands each to check_words. The text is
# in `source`, and `at` is the position in it. `is_plain` stays true while the line has nothing but
# words and the operators between commands.

function scan_text(text,    outer_source, outer_at, outer_cwd) {
    outer_source = source
    outer_at = at
    outer_cwd = cwd
    source = text
    size = length(text)
    at = 1
    scan_list(0)
    source = outer_source
    size = length(source)
    at = outer_at
    cwd = outer_cwd
}

# Reads commands up to the end of the text or, with `is_enclosed`, up to a closing parenthesis.
function scan_list(is_enclosed,    word, is_glob, count, c, two, text) {
    if (++nesting > 1)
        is_plain = 0
    if (nesting > 16)
        deny("This command is nested too deeply for its permissions to be checked.")
    count = 0
    while (at <= size) {
        c = substr(source, at, 1)
        two = substr(source, at, 2)
        if (c == " " || c == "\t")
            at++
        else if (two == "\\\n")
            at += 2
        else if (c == "#") {
            is_plain = 0
            read_until("\n")
            at--
        } else if (two == "<(" || two == ">(") {
            at += 2
            scan_subshell()
        } else if (c == "<" || c == ">" || two == "&>")
            read_redirection()
        else if (index(";&|()\n", c)) {
            at += two == "&&" ? 2 : 1
            if (c != ";" && c != "|" && two != "&&")
                is_plain = 0
            check_words(word, is_glob, count)
            count = 0
            if (c == "\n")
                read_heredocs()
            else if (c == "(")
                scan_subshell()
            else if (c == ")" && is_enclosed)
                break
        } else {
            text = read_word()
            if (text !~ /^[0-9]+$/ || substr(source, at, 1) !~ /[<>]/) {
                word[++count] = text
                is_glob[count] = word_is_glob
            }
        }
    }
    check_words(word, is_glob, count)
    nesting--
}

function scan_subshell(    outer_cwd) {
    outer_cwd = cwd
    scan_list(1)
    cwd = outer_cwd
}

# Returns the text before the next `closer`, and moves past both.
function read_until(closer,    text, found) {
    text = substr(source, at, 512)
    if (!(found = index(text, closer))) {
        text = substr(source, at) closer
        found = index(text, closer)
    }
    at += found
    return substr(text, 1, found - 1)
}

# Returns the next word without its quotes, and sets `word_is_glob`.
function read_word(    text, c, is_glob) {
    while (at <= size) {
        c = substr(source, at, 1)
        if (index(" \t\n;&|()<>", c))
            break
        at++
        if (c == "'")
            text = text read_until("'")
        else if (c == "\"")
            text = text read_double_quoted()
        else if (c == "$" && substr(source, at, 1) ~ /['"]/)
            is_plain = 0
        else if (index("\\$`", c))
            text = text read_special(c)
        else {
            if (index("*?[{~", c))
                is_plain = 0
            if (index("*?[", c))
                is_glob = 1
            text = text c
        }
    }
    word_is_glob = is_glob
    return text
}

function read_double_quoted(    text, c) {
    while (at <= size && (c = substr(source, at++, 1)) != "\"")
        text = text (index("\\$`", c) ? read_special(c) : c)
    return text
}

# Reads what follows a backslash, a dollar sign or a backtick.
function read_special(c,    following) {
    is_plain = 0
    following = substr(source, at, 1)
    if (c == "\\") {
        at++
        return following == "\n" ? "" : following
    }
    if (c == "`")
        scan_text(read_until("`"))
    else if (following == "(") {
        at++
        scan_subshell()
    }
    return "$"
}

function read_redirection(    operator, is_quoted, target) {
    is_plain = 0
    match(substr(source, at, 3), /^(<<<|<<-|<<|&>>|&>|>>|>&|>[|]|<&|<>|<|>)/)
    operator = substr(source, at, RLENGTH)
    at += RLENGTH
    while (substr(source, at, 1) ~ /[ \t]/)
        at++
    is_quoted = substr(source, at, 1) ~ /['"\\]/
    target = read_word()
    if (operator == "<<<")
        piped_text = target
    else if (operator ~ /^<</) {
        heredoc_end[++heredocs] = target
        heredoc_is_quoted[heredocs] = is_quoted
    } else if (operator !~ /&$/ || target !~ /^[0-9-]*$/)
        check_operand(operator == "<" ? "read" : "edit", target, word_is_glob)
}

# A here-document is data, unless a shell reads it or it has a command substitution.
function read_heredocs(    count, i, line, body, is_quoted) {
    count = heredocs
    heredocs = 0
    for (i = 1; i <= count; i++) {
        while (at <= size) {
            line = read_until("\n")
            sub(/^\t+/, "", line)
            if (line == heredoc_end[i])
                break
            if (shell_reads_input || (!heredoc_is_quoted[i] && line ~ /[$][(]|`/))
                body = body line "\n"
        }
    }
    if (shell_reads_input)
        scan_text(body)
    else if (body != "")
        scan_text(": \"" replaced(body, "\"", "'") "\"")
    shell_reads_input = 0
}
