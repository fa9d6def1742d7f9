#!/bin/sh
# Adds the secrets that docker-compose.yml needs to ./.env. One that is there already is kept.
set -eu
umask 077
touch .env
chmod 600 .env
# An editor may have left the last line without its end.
[ -z "$(tail -c 1 .env)" ] || echo >> .env
for name in KAFKA_PASSWORD MONGODB_PASSWORD MONGODB_KEY REGISTRY_PASSWORD MAILPIT_PASSWORD \
  MILEPOST_ADMIN_KEY MILEPOST_SECRET; do
  grep -q "^$name=." .env || echo "$name=$(od -An -v -N24 -tx1 /dev/urandom | tr -d ' \n')" >> .env
done
