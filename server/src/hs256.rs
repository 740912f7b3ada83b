//! HS256 for jsonwebtoken, from ring, which TLS needs anyway. The crate's own providers would build
//! RSA and three elliptic curves that a session cookie does not use.

use jsonwebtoken::crypto::{CryptoProvider, JwtSigner, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::{ErrorKind, Result};
use jsonwebtoken::{Algorithm, signature};
use ring::hmac;

static PROVIDER: CryptoProvider = CryptoProvider {
    signer_factory: |algorithm, key| Ok(Box::new(Hs256::new(*algorithm, key.as_bytes())?)),
    verifier_factory: |algorithm, key| {
        Ok(Box::new(Hs256::new(*algorithm, key.try_get_as_bytes()?)?))
    },
    key_utils: KeyUtils::new_unimplemented(),
};

/// Makes this the process's provider, unless a program that embeds the server has one of its own.
pub(crate) fn install() {
    if CryptoProvider::try_get_default().is_none() {
        // It fails only if another thread has just installed one.
        let _ = PROVIDER.install_default();
    }
}

struct Hs256(hmac::Key);

impl Hs256 {
    fn new(algorithm: Algorithm, secret: &[u8]) -> Result<Self> {
        if algorithm != Algorithm::HS256 {
            return Err(ErrorKind::InvalidAlgorithm.into());
        }
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA256, secret)))
    }
}

impl signature::Signer<Vec<u8>> for Hs256 {
    fn try_sign(&self, message: &[u8]) -> std::result::Result<Vec<u8>, signature::Error> {
        Ok(hmac::sign(&self.0, message).as_ref().to_vec())
    }
}

impl signature::Verifier<Vec<u8>> for Hs256 {
    fn verify(&self, message: &[u8], tag: &Vec<u8>) -> std::result::Result<(), signature::Error> {
        hmac::verify(&self.0, message, tag).map_err(|_| signature::Error::new())
    }
}

impl JwtSigner for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

impl JwtVerifier for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

#[test]
fn it_signs_as_hmac_sha256_does_and_refuses_another_message() {
    use jsonwebtoken::{DecodingKey, EncodingKey, crypto};

    install();
    let secret = [b'k'; 32];
    let key = EncodingKey::from_secret(&secret).unwrap();
    let tag = crypto::sign(b"message", &key, Algorithm::HS256).unwrap();
    // This is what Python's `hmac` module gives.
    assert_eq!(tag, "Y6N1uKYrcCWwsA-we3FrRKYIaStf9gnjG9x-IhlUhkY");
    let key = DecodingKey::from_secret(&secret).unwrap();
    assert!(crypto::verify(&tag, b"message", &key, Algorithm::HS256).unwrap());
    assert!(!crypto::verify(&tag, b"massage", &key, Algorithm::HS256).unwrap());
}
