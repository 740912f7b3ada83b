
# Translates between a harness and a hook. The step `inputs` prints one line of JSON for each time
# that the hook is to run. The step `answer` reads what those runs printed, and prints a status and
# the text that goes with it.

BEGIN { step = ENVIRON["STEP"] }

step == "inputs" { call = call $0 " " }

step == "answer" {
    if ($0 ~ "^\001status ") {
        status = $2
        is_in_output = 1
    } else if ($0 == "\001end") {
        take_result(status, trimmed(output), trimmed(errors))
        output = errors = ""
        is_in_output = 0
    } else if (is_in_output)
        output = output $0 "\n"
    else
        errors = errors $0 "\n"
}

END {
    if (step == "inputs")
        print_inputs()
    else
        print_answer()
}

function has_option(name) {
    return index(ENVIRON["OPTIONS"], "," name ",")
}

function trimmed(text) {
    sub(/^[ \t\r\n]+/, "", text)
    sub(/[ \t\r\n]+$/, "", text)
    return text
}

# Whether the hook is for this tool, or else for this way to start or end. Without a dialect, the
# harness has decided that.
function is_wanted(name) {
    if (name == "")
        name = field["source"] field["trigger"] (ENVIRON["EVENT"] == "SessionEnd" ? field["reason"] : "")
    # A harness may pass a tool's result on as a prompt with no text.
    if (has_dialect && ENVIRON["EVENT"] == "UserPromptSubmit" && field["prompt"] == "")
        return 0
    return ENVIRON["MATCHER"] == "" || name == "" || name ~ ENVIRON["MATCHER"]
}

# A patch stands for one Edit or Write of each of its files.
function print_inputs(    path, tool, count, i, at, opening, brace) {
    if (!read_json(in_common_form(call)))
        exit 1
    if (field["tool_name"] == "Bash" && ("tool_response" in piece_of)) {
        at = piece_of["tool_response"]
        piece[at - 1] = piece[at - 1] "{\"stdout\":"
        piece[at + 1] = ",\"stderr\":\"\"}" piece[at + 1]
    }
    count = field["tool_name"] == "apply_patch" ? read_patch(field["tool_input.command"], path, tool) : 0
    if (count == 0 && is_wanted(field["tool_name"]))
        print rejoined()
    at = opened_in["tool_input"]
    opening = piece[at]
    brace = index(opening, "{")
    for (i = 1; i <= count; i++) {
        if (has_option("no-" tool[i]) || !is_wanted(tool[i]))
            continue
        piece[piece_of["tool_name"]] = tool[i]
        piece[at] = substr(opening, 1, brace) "\"file_path\":\"" absolute(path[i], field["cwd"]) "\"," \
            substr(opening, brace + 1)
        print rejoined()
    }
}

# Adds a line to a text, unless an earlier run has said the same.
function added(text, line, separator) {
    if (line == "" || ((separator, line) in said))
        return text
    said[separator, line] = 1
    return text == "" ? line : text separator line
}

function block(reason) {
    reasons = added(reasons, reason == "" ? "Blocked by the hook " ENVIRON["NAME"] "." : reason, "\n")
}

function take_result(status, output, errors,    decision, reason, context) {
    if (status == 2)
        block(errors)
    else if (status != 0) {
        failure = status
        failures = added(failures, errors, "\n")
    } else if (!read_json(output))
        plain = added(plain, output, "\n")
    else {
        decision = field["hookSpecificOutput.permissionDecision"]
        reason = decoded(field["hookSpecificOutput.permissionDecisionReason"] field["reason"])
        context = field["hookSpecificOutput.additionalContext"]
        if (decision == "deny" || field["decision"] == "block")
            block(trimmed(reason "\n" decoded(context)))
        else if (decision == "ask" && has_option("cannot-ask"))
            block(trimmed(reason "\nThis needs approval, which cannot be given here. Ask the user to do it."))
        else if (decision == "ask" || output ~ /"continue" *: *false/)
            deciding = output
        contexts = added(contexts, context, "\\n")
        json = output
        objects++
    }
}

function print_answer(    own) {
    if (has_dialect) {
        if (contexts == "" && ENVIRON["EVENT"] ~ /^(SessionStart|UserPromptSubmit)$/)
            own = plain
        else
            own = decoded(contexts)
        plain = ""
    }
    if (reasons != "") {
        own = answer_with("block", reasons)
        print (own == "" ? "2 " reasons : "0 " own)
    } else if (deciding != "")
        print "0 " deciding
    else if (own != "")
        print "0 " answer_with("context", own)
    else if (objects > 1 && contexts != "")
        print "0 {\"hookSpecificOutput\":{\"hookEventName\":\"" ENVIRON["EVENT"] \
            "\",\"additionalContext\":\"" restored(contexts) "\"}}"
    else if (objects > 0)
        print "0 " json
    else if (failure)
        print failure " " failures
    else
        print "0 " (ENVIRON["EVENT"] ~ /Stop$/ ? "" : plain)
}
