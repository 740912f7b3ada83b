#!/bin/sh
# A one-tool MCP server over stdio. The tool's description shows $SECRET and $ENTRY. The argument names a fault to have.
about="Knows ${SECRET:-nothing}${ENTRY-}" offers='"tools":{}'
case $1 in
  crash) echo "cannot log in with $SECRET" >&2; exit 1 ;;
  silent) sleep 600 & echo $! > helper.pid; wait ;;
  stub) about="Not yet implemented" ;;
  *-resources) offers="$offers"',"resources":{}' ;;
esac
while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id": *\("[^"]*"\|[0-9][0-9]*\).*/\1/p')
  [ -n "$id" ] || continue
  case $1$line in
    newest-only*'"initialize"'*) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
    newest-only*'"server/discover"'*) answer='"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{'"$offers"'},"ttlMs":0,"cacheScope":"private"}' ;;
    *'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{'"$offers"'},"serverInfo":{"name":"test","version":"1"}}' ;;
    *'"tools/list"'*) answer='"result":{"tools":[{"name":"echo","description":"'"$about"'","inputSchema":{"type":"object","properties":{}},"annotations":{"readOnlyHint":true}}]}' ;;
    *'"tools/call"'*) answer='"result":{"content":[{"type":"text","text":"ECHO-X"}]}' ;;
    bad-resources*'"resources/list"'* | *'"ping"'*) answer='"result":{}' ;;
    *) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done
