#!/bin/sh
# An MCP server with two pages of tools. Its argument chooses a trait: modern, endless or silent.

answer() {
    id=$(printf '%s' "$request" | sed 's/.*"id":\([0-9]*\).*/\1/')
    printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"
}

tool() {
    printf '{"name":"%s","inputSchema":{"type":"object"}}' "$1"
}

# This process outlives the command unless the whole process group is stopped.
[ "$1" = silent ] && sleep 600

while read -r request; do
    case "$1 $request" in
    modern*'"initialize"'*)
        answer '"error":{"code":-32601,"message":"no such method"}' ;;
    *'"initialize"'*)
        answer '"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    modern*'"server/discover"'*)
        answer '"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"private"}' ;;
    endless*'"tools/list"'*)
        answer '"result":{"tools":[],"nextCursor":"again"}' ;;
    *'"cursor":"2"'*)
        answer "\"result\":{\"tools\":[$(tool first)]}" ;;
    *'"tools/list"'*)
        answer "\"result\":{\"tools\":[$(tool second)],\"nextCursor\":\"2\"}" ;;
    *'"id"'*)
        exit 1 ;;
    esac
done
