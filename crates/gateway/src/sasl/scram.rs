//! The client side of SCRAM (RFC 5802) in Kafka's dialect, which has the `tokenauth` extension and
//! does not apply SASLprep.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::{digest, hmac, pbkdf2, rand};

use super::Login;
use crate::AccessError;

/// A lower count would make the proof cheap to crack, and a higher one would stall the client.
const ITERATION_RANGE: RangeInclusive<u32> = 4096..=1_000_000;

#[derive(Clone, Copy)]
pub enum ScramHash {
    Sha256,
    Sha512,
}

pub struct ScramExchange<'a> {
    hash: ScramHash,
    login: &'a Login,
    nonce: String,
}

/// Checks that the server knows the password too.
pub struct ServerVerifier {
    server_key: hmac::Key,
    transcript: String,
}

pub fn create_nonce() -> Result<String> {
    let random = rand::generate::<[u8; 24]>(&rand::SystemRandom::new());
    Ok(BASE64_STANDARD.encode(random.map_err(|_| anyhow!("no random source"))?.expose()))
}

impl<'a> ScramExchange<'a> {
    pub fn new(hash: ScramHash, login: &'a Login, nonce: String) -> Self {
        Self { hash, login, nonce }
    }

    fn build_bare_message(&self) -> String {
        let username = self.login.username.replace('=', "=3D").replace(',', "=2C");
        let extension = if self.login.is_token { ",tokenauth=true" } else { "" };
        format!("n={username},r={}{extension}", self.nonce)
    }

    pub fn build_first_message(&self) -> String {
        format!("n,,{}", self.build_bare_message())
    }

    pub fn build_final_message(&self, challenge: &[u8]) -> Result<(String, ServerVerifier)> {
        let challenge = str::from_utf8(challenge).context("the SCRAM challenge is not UTF-8")?;
        let nonce = get_attribute(challenge, "r=")?;
        ensure!(nonce.starts_with(&self.nonce), "the SCRAM challenge has another client's nonce");
        let salt = BASE64_STANDARD.decode(get_attribute(challenge, "s=")?)?;
        let iterations = get_attribute(challenge, "i=")?.parse::<NonZeroU32>().ok();
        let iterations = iterations
            .filter(|it| ITERATION_RANGE.contains(&it.get()))
            .with_context(|| format!("the SCRAM iteration count is not in {ITERATION_RANGE:?}"))?;

        let (mac, derivation) = match self.hash {
            ScramHash::Sha256 => (hmac::HMAC_SHA256, pbkdf2::PBKDF2_HMAC_SHA256),
            ScramHash::Sha512 => (hmac::HMAC_SHA512, pbkdf2::PBKDF2_HMAC_SHA512),
        };
        let sign = |key: &[u8], data: &[u8]| hmac::sign(&hmac::Key::new(mac, key), data);
        let mut salted = vec![0; mac.digest_algorithm().output_len()];
        pbkdf2::derive(derivation, iterations, &salt, self.login.password.as_bytes(), &mut salted);
        let client_key = sign(&salted, b"Client Key");
        let stored_key = digest::digest(mac.digest_algorithm(), client_key.as_ref());

        let message = format!("c=biws,r={nonce}");
        let transcript = format!("{},{challenge},{message}", self.build_bare_message());
        let signature = sign(stored_key.as_ref(), transcript.as_bytes());
        let proof = client_key.as_ref().iter().zip(signature.as_ref()).map(|(key, it)| key ^ it);
        let proof = BASE64_STANDARD.encode(proof.collect::<Vec<_>>());
        let server_key = hmac::Key::new(mac, sign(&salted, b"Server Key").as_ref());
        Ok((format!("{message},p={proof}"), ServerVerifier { server_key, transcript }))
    }
}

impl ServerVerifier {
    pub fn verify(&self, message: &[u8]) -> Result<()> {
        let message = String::from_utf8_lossy(message);
        let signature = BASE64_STANDARD.decode(get_attribute(&message, "v=")?)?;
        hmac::verify(&self.server_key, self.transcript.as_bytes(), &signature)
            .map_err(|_| AccessError("the broker's SCRAM signature is wrong".to_owned()).into())
    }
}

fn get_attribute<'a>(message: &'a str, prefix: &str) -> Result<&'a str> {
    let value = message.split(',').find_map(|attribute| attribute.strip_prefix(prefix));
    value.with_context(|| format!("the broker's SCRAM message has no {prefix} attribute"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example in RFC 7677, section 3.
    const CHALLENGE: &str =
        "r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0,s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096";

    fn build_final_message(challenge: &str) -> Result<(String, ServerVerifier)> {
        let login = Login { username: "user".into(), password: "pencil".into(), is_token: false };
        ScramExchange::new(ScramHash::Sha256, &login, "rOprNGfwEbeRWgbNEkqO".into())
            .build_final_message(challenge.as_bytes())
    }

    #[test]
    fn matches_the_rfc_example_and_verifies_the_server() {
        let (message, verifier) = build_final_message(CHALLENGE).unwrap();
        assert!(message.ends_with(",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="), "{message}");
        verifier.verify(b"v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=").unwrap();
        assert!(verifier.verify(b"v=7rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=").is_err());
        assert!(verifier.verify(b"").is_err());
    }

    #[test]
    fn rejects_a_foreign_nonce_and_an_unsafe_iteration_count() {
        for (from, to) in [("r=rO", "r=xO"), ("4096", "1"), ("4096", "4000000000"), (",s=", ",")] {
            assert!(build_final_message(&CHALLENGE.replace(from, to)).is_err(), "{to}");
        }
    }
}
