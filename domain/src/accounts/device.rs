//! Getting a personal token onto a command line by typing a short code in a browser.

use super::credentials::labelled;
use super::{Accounts, AuditedTx, DeviceRequest, Lifetime};
use crate::library::Caller;
use crate::model::{Digest, Name};
use crate::{Error, Result, text};

pub const DEVICE_SECONDS: i64 = 10 * 60;
/// Consonants spell no words, and none of these looks like a digit.
const CODE_LETTERS: &[u8; 16] = b"BCDFGHJKLMNPRTVX";
/// Each byte gives two letters.
const CODE_BYTES: usize = 4;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceCodes {
    /// What the command line collects the token with.
    pub secret: String,
    /// What the person types, such as `BCDF-GHJK`.
    pub code: String,
}

impl Accounts {
    /// Starts a request. Anyone may, since it gives nothing until a member approves it.
    #[doc(hidden)]
    pub async fn request_token(
        &self,
        label: &str,
        origin: &str,
        org: Option<&Name>,
        lifetime: Lifetime,
    ) -> Result<DeviceCodes> {
        let secret = self.secrets.random(24);
        let tx = self.directory.begin().await?;
        let mut code = self.random_code();
        while tx.access().device_request_with_code(&code).await?.is_some() {
            code = self.random_code();
        }
        let request = DeviceRequest {
            digest: Digest::of(secret.as_bytes()).to_string(),
            code,
            label: text::excerpt(&label.replace(char::is_control, ""), 80),
            origin: origin.to_owned(),
            wanted_org: org.map(Name::to_string),
            token_seconds: lifetime.seconds(),
            expires_at: tx.now() + DEVICE_SECONDS,
            approved_by: None,
        };
        tx.access().put_device_request(&request).await?;
        tx.commit().await?;
        let (first, last) = request.code.split_at(CODE_BYTES);
        let code = format!("{first}-{last}");
        Ok(DeviceCodes { secret, code })
    }

    /// Finds the request with the code that a signed-in person typed, for them to look at.
    #[doc(hidden)]
    pub async fn token_request(&self, caller: &Caller, typed: &str) -> Result<DeviceRequest> {
        let attempt = self
            .count_attempt(&format!("code {}", caller.name()))
            .await?;
        let audited = self.act_as(caller).await?;
        let request = audited.unanswered_request(typed).await?;
        audited
            .tx
            .remove_ticket(&Digest::of(attempt.as_bytes()))
            .await?;
        audited.tx.commit().await?;
        if let Some(wanted) = &request.wanted_org
            && caller.org.slug != **wanted
        {
            let here = &caller.org.slug;
            let message = format!("this code asks for a token in {wanted}, and you are in {here}");
            return Err(Error::conflict(message).hint("switch to that org on your account's page"));
        }
        Ok(request)
    }

    /// Approves or denies a request. Its code then cannot be used again.
    #[doc(hidden)]
    pub async fn answer_token_request(
        &self,
        caller: &Caller,
        typed: &str,
        is_approved: bool,
    ) -> Result<()> {
        self.token_request(caller, typed).await?;
        let audited = self.act_as(caller).await?;
        let mut request = audited.unanswered_request(typed).await?;
        let tx = audited.tx;
        if is_approved {
            request.approved_by = caller.member().map(|member| (caller.org.id, member.id));
            tx.access().put_device_request(&request).await?;
        } else {
            tx.access().remove_device_request(&request.digest).await?;
        }
        tx.commit().await
    }

    /// Returns `None` while a request waits, and its token once. The token is made only now, so
    /// that its secret is never stored.
    #[doc(hidden)]
    pub async fn collect_token(&self, secret: &str) -> Result<Option<String>> {
        let over = || Error::unauthenticated("the sign-in was denied, or its code has expired");
        let digest = Digest::of(secret.as_bytes()).to_string();
        let request = self.directory.access().device_request(&digest).await?;
        let request = request.ok_or_else(over)?;
        let Some((org, member)) = request.approved_by else {
            return Ok(None);
        };
        let tx = self.directory.begin().await?;
        if !tx.access().remove_device_request(&digest).await? {
            return Err(over());
        }
        let mut members = tx.members(org).await?.into_iter();
        let member = members.find(|one| one.id == member && !one.departed);
        let org = tx.orgs().await?.into_iter().find(|one| one.id == org);
        let (org, member) = org.zip(member).ok_or_else(over)?;
        let audited = AuditedTx {
            tx,
            org,
            actor: member.email,
        };
        let lifetime = Lifetime::from_seconds(request.token_seconds)?;
        let terms = labelled(&request.label);
        let token = self.issue(audited, Some(member.id), terms, Some(lifetime));
        token.await.map(Some)
    }

    fn random_code(&self) -> String {
        let digits = self.secrets.random(CODE_BYTES);
        let values = digits.chars().filter_map(|digit| digit.to_digit(16));
        values
            .map(|value| char::from(CODE_LETTERS[value as usize]))
            .collect()
    }
}

impl AuditedTx {
    async fn unanswered_request(&self, typed: &str) -> Result<DeviceRequest> {
        let mut code = typed.to_ascii_uppercase();
        code.retain(|c| c.is_ascii_alphanumeric());
        let found = self.tx.access().device_request_with_code(&code).await?;
        found
            .filter(|request| request.approved_by.is_none())
            .ok_or_else(|| Error::not_found("this code is wrong, has been used, or has expired"))
    }
}
