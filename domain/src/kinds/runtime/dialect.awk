
# Translates for a harness that has words of its own. Each line of $DIALECT has a subject, a key and
# a value, with tabs between them:
#
#   tool     OWN         COMMON   a tool's name
#   field    TOOL PATH   COMMON   a field's name, for that tool or for `*`
#   output               PATH     the field with a shell command's output
#   mcp      server      PATH     the field with an MCP call's server, and likewise `tool`
#   mcp      separator   CHAR     what stands between the two in the tool's name
#   server   NAME                 a server that is known to exist
#   context  EVENT       JSON     the answer that adds the text %s, and likewise `block`

BEGIN { has_dialect = read_dialect() }

function read_dialect(    line, count, i, part) {
    count = split(ENVIRON["DIALECT"], line, /\n/)
    for (i = 1; i <= count; i++) {
        split(line[i], part, /\t/)
        if (part[1] == "server")
            known_server[part[2]] = 1
        else
            dialect[part[1], part[2]] = part[3]
    }
    return count > 0
}

# The JSON that `piece` now holds.
function rejoined(    text, i) {
    for (i = 1; i <= pieces; i++)
        text = text piece[i] (i < pieces ? "\"" : "")
    return restored(text)
}

function set_field(name, value) {
    if (name in piece_of)
        piece[piece_of[name]] = field[name] = value
}

function common_tool(name,    separator, server, other) {
    if (("tool", name) in dialect)
        return dialect["tool", name]
    if (dialect["mcp", "server"] in piece_of)
        return "mcp__" field[dialect["mcp", "server"]] "__" field[dialect["mcp", "tool"]]
    separator = dialect["mcp", "separator"]
    if (separator == "" || !index(name, separator))
        return name
    for (other in known_server)
        if (index(name, other separator) == 1 && length(other) > length(server))
            server = other
    if (server == "") {
        server = name
        sub("[" separator "][^" separator "]*$", "", server)
    }
    return "mcp__" server "__" substr(name, length(server) + 2)
}

# Returns a harness's input with the common names. Text that is not JSON stays as it is.
function in_common_form(text,    tool, name, common, at, output) {
    if (!has_dialect || !read_json(text))
        return text
    tool = common_tool(field["tool_name"])
    if (("tool_input" in piece_of) && index(field["tool_input"], "*** Begin Patch")) {
        tool = "apply_patch"
        at = piece_of["tool_input"]
        piece[at - 1] = piece[at - 1] "{\"command\":"
        piece[at + 1] = "}" piece[at + 1]
    }
    set_field("tool_name", tool)
    set_field("hook_event_name", ENVIRON["EVENT"])
    if (field["source"] == "new")
        set_field("source", "startup")
    for (name in key_at) {
        common = dialect["field", tool " " name]
        if (common == "" && (tool !~ /^mcp__/ || name !~ /^tool_input/))
            common = dialect["field", "* " name]
        if (common != "")
            piece[key_at[name]] = common
        if (piece[key_at[name]] == "file_path" && name ~ /^tool_input[.][^.]*$/ && tool !~ /^mcp__/)
            set_field(name, absolute(field[name], field["cwd"]))
    }
    output = dialect["output", ""]
    if (tool == "Bash" && (output in piece_of)) {
        if ("tool_response" in key_at)
            piece[key_at["tool_response"]] = "native_response"
        piece[1] = piece[1] "\"tool_response\":{\"stdout\":\"" field[output] "\",\"stderr\":\"\"},"
    }
    return rejoined()
}

# The harness's JSON for an answer at this event, or nothing if it has none.
function answer_with(answer, text,    json, at) {
    json = dialect[answer, ENVIRON["EVENT"]]
    if (!(at = index(json, "%s")))
        return ""
    gsub(/[\\"]/, "\\\\&", text)
    text = replaced(text, "\n", "\\n")
    gsub(/[\001-\037]/, " ", text)
    return substr(json, 1, at - 1) text substr(json, at + 2)
}

