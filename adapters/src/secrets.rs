//! Random secrets and password hashing.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};
use async_trait::async_trait;
use flicker_domain::accounts::Secrets;
use flicker_domain::{Error, Result};
use tokio::sync::Semaphore;

/// Limits concurrent hashes, since each takes 19 MiB of memory.
static HASHING: Semaphore = Semaphore::const_new(4);

pub(crate) struct SystemSecrets;

/// An id for a folder of the library as code.
pub fn new_folder_id() -> Result<flicker_domain::model::Name> {
    random_hex(8).parse()
}

/// Returns `length` random bytes, as hex.
pub(crate) fn random_hex(length: usize) -> String {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    const_hex::encode(bytes)
}

#[async_trait]
impl Secrets for SystemSecrets {
    fn random(&self, bytes: usize) -> String {
        random_hex(bytes)
    }

    async fn hash_password(&self, password: &str) -> Result<String> {
        let _permit = HASHING.acquire().await;
        let password = password.to_owned();
        let hash = tokio::task::spawn_blocking(move || {
            Argon2::default()
                .hash_password(password.as_bytes())
                .map(|hash| hash.to_string())
        });
        hash.await.map_err(Error::failed)?.map_err(Error::failed)
    }

    async fn check_password(&self, password: &str, hash: Option<&str>) -> bool {
        let Some(hash) = hash.and_then(|hash| PasswordHash::new(hash).ok()) else {
            // Hashing anyway keeps the response time from showing whether the account exists.
            let _ = self.hash_password(password).await;
            return false;
        };
        let _permit = HASHING.acquire().await;
        let password = password.to_owned();
        tokio::task::spawn_blocking(move || {
            Argon2::default()
                .verify_password(password.as_bytes(), &hash)
                .is_ok()
        })
        .await
        .unwrap_or(false)
    }
}
