
# Checks one tool call against a policy, and prints `allow`, `deny MESSAGE` or `answer JSON`.
#
# Each line of the policy has these fields, with tabs between them: `deny` or `ask`; what it is
# about; a regular expression; 1 if the harness has the same rule of its own; a message, escaped as
# in JSON. A line `approve` names an MCP server, and the last line is `end`.

{ call = call $0 "\n" }

END {
    if (!read_policy(ENVIRON["POLICY"]))
        deny(ENVIRON["POLICY"] " is missing or damaged, so every call is blocked.")
    if (!read_json(in_common_form(call)) || field["tool_name"] == "")
        deny("This call could not be read, so it is blocked.")
    is_plain = 1
    check_call(decoded(field["tool_name"]))
    if (question == "")
        finish("allow")
    if (ENVIRON["ASKING"] == "any")
        finish("answer {\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\"," \
            "\"permissionDecision\":\"ask\",\"permissionDecisionReason\":\"" restored(question) "\"}}")
    if (ENVIRON["ASKING"] == "plain" && is_plain && !needs_own_question)
        finish("allow")
    deny(decoded(question) " It cannot be approved here in this form, so ask the user to do it.")
}

function finish(verdict) {
    print verdict
    exit 0
}

function deny(message,    json) {
    json = answer_with("block", message)
    finish(json == "" ? "deny " message : "answer " json)
}

function read_policy(path,    line, part, about, n) {
    while ((getline line < path) > 0) {
        sub(/\r$/, "", line)
        split(line, part, /\t/)
        if (part[1] == "end")
            return 1
        if (part[1] == "approve")
            approved["mcp__" part[2] "__"] = 1
        else if (part[1] == "deny" || part[1] == "ask") {
            about = part[2]
            n = ++rules[about]
            action_of[about, n] = part[1]
            pattern_of[about, n] = part[3]
            is_native[about, n] = part[4] == "1"
            message_of[about, n] = part[5]
            if (about ~ /^(read|edit) /)
                has_path_rules = 1
        } else if (line !~ /^#/)
            return 0
    }
    return 0
}

function check(about, subject, is_direct,    n, message) {
    for (n = 1; n <= rules[about]; n++) {
        if (subject !~ pattern_of[about, n])
            continue
        message = message_of[about, n]
        gsub(/\\\\/, "\001", message)
        gsub(/\\"/, "\002", message)
        if (action_of[about, n] == "deny")
            deny(decoded(message))
        question = message
        if (!is_direct || !is_native[about, n])
            needs_own_question = 1
    }
}

function input(name) {
    return decoded(field["tool_input." name])
}

function check_call(tool,    action, name, path, tool_of, count, i, command) {
    # Harnesses differ in which characters of an MCP name they replace.
    gsub(/[^A-Za-z0-9]/, "_", tool)
    check("tool", tool)
    if (tool ~ /^mcp__/)
        check_server(tool)
    else if (tolower(tool) ~ /mcp_?resource/ && (name = input("server")) != "") {
        gsub(/[^A-Za-z0-9]/, "_", name)
        check_server("mcp__" name "__")
    }
    cwd = absolute(decoded(field["cwd"]), ENVIRON["ROOT"])
    cwd = absolute(input("workdir"), cwd)

    action = tool ~ /^(Write|Edit|MultiEdit|NotebookEdit)$/ ? "edit" : "read"
    count = split("file_path notebook_path path" (tool == "Grep" ? " glob" : ""), path, " ")
    for (i = 1; i <= count; i++)
        if (input(path[i]) != "")
            check_operand(action, input(path[i]), path[i] == "glob")
    if (tool == "WebFetch")
        check_domains(input("url") " " (input("url") == "" ? input("prompt") : ""))
    else if (tool == "Agent" || tool == "Task")
        check("agent", input("subagent_type"))
    else if (tool == "Skill")
        check("skill", input("skill"))
    if (tool ~ /^mcp__/)
        return

    command = field["tool_input.command"]
    count = command ~ /apply_?patch/ || tool == "apply_patch" ? read_patch(command, path, tool_of) : 0
    for (i = 1; i <= count; i++) {
        check("tool", tool_of[i])
        check_path("edit", decoded(path[i]))
    }
    if (tool == "apply_patch")
        return
    if (tool == "Bash" && !("tool_input.command" in piece_of))
        deny("This call has no command that could be checked, so it is blocked.")
    if (length(command) > 262144)
        deny("This command is too long for its permissions to be checked. Split it up.")
    command = decoded(command)
    scan_text(command)
    gsub(/[ \t\n]+/, " ", command)
    check("line", command)
}

function check_server(tool,    prefix) {
    for (prefix in approved)
        if (index(tool, prefix) == 1)
            return
    check("unapproved", tool)
}

function check_domains(text,    word, count, i) {
    count = split(text, word, /[ \t\n"'<>(),]+/)
    for (i = 1; i <= count; i++)
        if (word[i] != "")
            check("domain", host_of(word[i]))
}

function host_of(url) {
    url = tolower(url)
    sub(/^[a-z]+:\/\//, "", url)
    sub(/[\/?#].*$/, "", url)
    sub(/^.*@/, "", url)
    sub(/[.]?(:[0-9]*)?$/, "", url)
    return url
}

function resolved(path) {
    if (match(path, /^(~|[$]HOME|[$][{]HOME[}])(\/|$)/))
        path = ENVIRON["HOME"] "/" substr(path, RLENGTH + 1)
    else if (match(path, /^([$]PWD|[$][{]PWD[}]|[$])\//))
        path = substr(path, RLENGTH + 1)
    return absolute(path, cwd)
}

function check_path(action, path) {
    path = resolved(path)
    check_below(action " project", path, ENVIRON["ROOT"])
    check_below(action " project", path, ENVIRON["REAL_ROOT"])
    check_below(action " home", path, ENVIRON["HOME"])
    check_below(action " absolute", path, "/")
}

function check_below(about, path, folder) {
    sub(/\/*$/, "/", folder)
    if (index(path, folder) == 1)
        check(about, substr(path, length(folder) + 1))
}
