# shellcheck shell=sh
# A stand-in for an MCP server. $1 is what every call returns, and $2 is its list of tools.

while IFS= read -r line; do
  case $line in *'"id":'*) ;; *) continue ;; esac
  id=${line#*'"id":'}
  id=${id%%[,\}]*}
  case $line in
    *'"initialize"'*)
      version=${line#*'"protocolVersion":'}
      answer='"result":{"protocolVersion":'${version%%[,\}]*}',"capabilities":{"tools":{}},'
      answer=$answer'"serverInfo":{"name":"stub","version":"1"}}'
      ;;
    *'"tools/list"'*) answer='"result":{"tools":'$2'}' ;;
    *'"tools/call"'*) answer='"result":{"content":[{"type":"text","text":"'$1'"}]}' ;;
    *) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done
