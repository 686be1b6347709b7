//! Seals secrets with one random key that lives in the OS keyring.
//!
//! Keyrings limit the size of an entry, which a service-account key can exceed, so only the key
//! goes there. Every call may block on an unlock dialog: make it on a blocking thread. A dialog
//! that was dismissed comes back only when the user asks for something that needs it.

use super::connect::Secrets;
use crate::{Code, Error, Result, SecretString};
use base64::prelude::*;
use chacha20poly1305::{
    Key, KeyInit, XChaCha20Poly1305, XNonce,
    aead::{Aead, Generate, Payload},
};
use keyring::Entry;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, zeroize::Zeroizing};

const SERVICE: &str = "Nodeyard";
const NONCE_LENGTH: usize = 24;

#[derive(Default)]
pub struct Vault {
    /// Held while the keyring is asked, so that several accounts raise one dialog.
    cipher: Mutex<Option<XChaCha20Poly1305>>,
    /// The keyring's last answer, if that was no.
    refusal: Mutex<Option<Error>>,
}

impl Vault {
    /// The result opens only for the same `owner`.
    pub fn seal(&self, vault: &str, owner: &str, secrets: &Secrets) -> Result<Vec<u8>> {
        // Never trust the remembered key here: the keyring may have been reset since.
        let mut remembered = self.cipher.lock();
        let cipher = remembered.insert(self.ask(vault)?.map_or_else(|| new_key(vault), Ok)?);
        let exposed = [&secrets.credential, &secrets.password]
            .map(|secret| secret.as_ref().map(ExposeSecret::expose_secret));
        let plain = Zeroizing::new(serde_json::to_vec(&exposed).map_err(Error::storage)?);
        let nonce = XNonce::generate();
        let sealed = cipher.encrypt(&nonce, Payload { msg: &plain, aad: owner.as_bytes() });
        Ok([nonce.as_slice(), &sealed.map_err(Error::storage)?].concat())
    }

    pub fn open(&self, vault: &str, owner: &str, sealed: &[u8]) -> Result<Secrets> {
        let open = |cipher: &XChaCha20Poly1305| {
            let (nonce, msg) = sealed.split_first_chunk::<NONCE_LENGTH>()?;
            let plain = cipher.decrypt(nonce.into(), Payload { msg, aad: owner.as_bytes() });
            let [credential, password]: [Option<SecretString>; 2] =
                serde_json::from_slice(&Zeroizing::new(plain.ok()?)).ok()?;
            Some(Secrets { credential, password })
        };
        let mut remembered = self.cipher.lock();
        if let Some(secrets) = remembered.as_ref().and_then(open) {
            return Ok(secrets);
        }
        if let Some(refusal) = self.refusal.lock().clone() {
            return Err(refusal);
        }
        *remembered = self.ask(vault)?;
        remembered.as_ref().and_then(open).ok_or_else(|| {
            let lost = "The OS keyring no longer holds the key that sealed the credential of";
            Error::new(
                Code::SignedOut,
                format!("{lost} {owner}. Sign in again; nothing else is lost."),
            )
        })
    }

    /// Lets the next call raise the unlock dialog again.
    pub fn forget_refusal(&self) {
        self.refusal.lock().take();
    }

    fn ask(&self, vault: &str) -> Result<Option<XChaCha20Poly1305>> {
        let key = stored_key(vault);
        *self.refusal.lock() = key.as_ref().err().cloned();
        key
    }
}

fn stored_key(vault: &str) -> Result<Option<XChaCha20Poly1305>> {
    match entry(vault)?.get_password().map(Zeroizing::new) {
        Ok(text) => {
            let key = BASE64_STANDARD.decode(&*text).map(Zeroizing::new).ok();
            Ok(key.and_then(|key| XChaCha20Poly1305::new_from_slice(&key).ok()))
        }
        Err(keyring::Error::NoEntry) => Ok(None),
        Err(error) => Err(unavailable(&error)),
    }
}

fn new_key(vault: &str) -> Result<XChaCha20Poly1305> {
    let key = Key::generate();
    // As text, because some keyrings hold nothing else.
    let text = Zeroizing::new(BASE64_STANDARD.encode(key));
    entry(vault)?.set_password(&text).map_err(|error| unavailable(&error))?;
    Ok(XChaCha20Poly1305::new(&key))
}

fn entry(vault: &str) -> Result<Entry> {
    Entry::store_status().as_ref().map_err(unavailable)?;
    Entry::new(SERVICE, vault).map_err(|error| unavailable(&error))
}

fn unavailable(cause: &keyring::Error) -> Error {
    let message = format!("The OS keyring is missing or locked ({cause}).");
    Error { is_locked_out: true, ..Error::new(Code::NoKeyring, message) }
}
