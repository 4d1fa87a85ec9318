#!/bin/sh
# An MCP server with two pages of tools. Its argument chooses a trait.
trait=$1

send() {
    printf '{"jsonrpc":"2.0",%s}\n' "$1"
}

answer() {
    id=${request#*\"id\":}
    send "\"id\":${id%%[,\}]*},$1"
}

tool() {
    printf '{"name":"%s","inputSchema":{"type":"object"}}' "$1"
}

# Answers with these tools and, if there is a second argument, that cursor.
page() {
    answer "\"result\":{\"tools\":[$1]${2:+,\"nextCursor\":\"$2\"}}"
}

# Asks the client, and keeps its reply in a file.
ask() {
    send "\"id\":\"$1\",\"method\":\"$1\""
    read -r reply
    printf '%s\n' "$reply" >>replies
}

list() {
    pages=$((pages + 1))
    case "$trait $request" in
    # The first page is the content of a file.
    given*'"cursor"'*) page "$(tool last)" ;;
    given*) page "$(cat given)" next ;;
    circular*) page "$(tool first)" again ;;
    long*) page "$(tool "t$pages")" "$([ $pages -lt 1500 ] && echo "$pages")" ;;
    crowded*) page "$(yes 0, | head -n 100000 | tr -d '\n')0" ;;
    verbose*) yes | tr -d '\n' ;;
    garbled*) page '{"name":"a"b"}' ;;
    failing*) answer '"error":{"code":-32603,"message":"no database"}' ;;
    flooding*)
        yes '{"jsonrpc":"2.0","id":"'"$(printf '%01000d' 0)"'","method":"ping"}' | head -n 100000
        grep VmHWM "/proc/$PPID/status" >memory
        page "$(tool first)" ;;
    curious*)
        if [ $pages = 1 ]; then
            for method in ping roots/list elicitation/create sampling/createMessage other; do
                ask $method
            done
            page "$(tool first)"
        else
            page "$(tool first),$(tool rooted)"
        fi ;;
    *'"cursor":"2"'*) page "$(tool first)" ;;
    *) page "$(tool second)" 2 ;;
    esac
}

# These processes outlive the command unless the whole process group is stopped.
case $trait in
silent) sleep 600 ;;
stubborn) trap '' TERM; sleep 600 & echo started >&2; wait ;;
careless) sleep 600 & ;;
esac

echo "a banner, which is no message"
while read -r request; do
    printf '%s\n' "$request" >>requests
    case "$trait $request" in
    modern*'"initialize"'*)
        answer '"error":{"code":-32601,"message":"no such method"}' ;;
    strict*'"elicitation"'* | closed*)
        answer '"error":{"code":-32602,"message":"unknown field"}' ;;
    *'"initialize"'*)
        answer '"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    modern*'"server/discover"'*)
        answer '"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"private"}' ;;
    *'"tools/list"'*)
        list
        [ "$trait" = flooding ] && exit ;;
    *'"id"'*)
        exit 1 ;;
    esac
done
