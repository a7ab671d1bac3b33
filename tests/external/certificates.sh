#!/bin/sh
# Writes a test CA, a certificate for a broker on loopback and one for a client to the current
# directory, as PEM and PKCS#12. `other-ca.pem` has signed neither.
set -eu

password=pass:store-secret

create_key() {
  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$1.key"
}

for name in ca other-ca; do
  create_key $name
  openssl req -x509 -new -key $name.key -subj "/CN=$name" -days 2 -out $name.pem
done
echo "subjectAltName=DNS:localhost,IP:127.0.0.1" >broker.ext
echo "subjectAltName=DNS:client.invalid" >client.ext
for name in broker client; do
  create_key $name
  openssl req -new -key $name.key -subj "/CN=$name" |
    openssl x509 -req -CA ca.pem -CAkey ca.key -CAcreateserial -days 2 -extfile $name.ext -out $name.pem
  openssl pkcs12 -export -in $name.pem -inkey $name.key -passout $password -out $name.p12
done
openssl pkcs12 -export -nokeys -in ca.pem -passout $password -out ca.p12
openssl pkcs8 -topk8 -v2 aes-256-cbc -in client.key -passout $password -out client-encrypted.key
cat client.key client.pem >client-bundle.pem
chmod a+rx . && chmod a+r ./*
