#!/bin/sh
# An adapter that acknowledges every send and contacts no broker.
#
#   mock-adapter.sh CAPABILITIES [CALL COMMAND]
#
# CAPABILITIES is a list of JSON strings. The eighth CALL runs COMMAND before its reply.
count=0
settings='["acks", "enable.idempotence", "enable.auto.commit"]'
while read -r line; do
  id=${line#*\"id\":} call=${line#*\"call\":\"}
  id=${id%%,*} call=${call%%\"*}
  if [ "$call" = "${2:-}" ] && [ $((count += 1)) -eq 8 ]; then
    eval "$3"
  fi
  case $call in
  hello)
    result="{\"protocol\": ${MOCK_PROTOCOL:-1}, \"library\": \"mock\", \"version\": \"1.0\",
      \"capabilities\": [$1], \"settings\": {\"producer\": $settings, \"consumer\": $settings}}"
    ;;
  check) result='{"effective": {"acks": "all", "enable.idempotence": "false"}}' ;;
  poll) sleep 0.05 && result='[]' ;;
  send) echo "{\"id\": $id, \"delivery\": {\"partition\": 0}}" && result=null ;;
  *) result=null ;;
  esac
  # shellcheck disable=SC2086 # Word splitting joins the lines of the result.
  (set -f && echo "{\"id\": $id, \"result\":" $result "}")
done
