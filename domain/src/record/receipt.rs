//! The service's signature on the head of a chain.

use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use ed25519_dalek::VerifyingKey;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{Digest, PublicKey, Signature};
use crate::Id;

pub const EXPORT_FORMAT: u32 = 1;

/// The service's word that entry `seq` had this hash. Keep it: it exposes any later rewrite of history.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    pub campaign: Id,
    pub seq: u64,
    pub hash: Digest,
    /// Ed25519, over the RFC 8785 form of the other three fields.
    pub signature: Signature,
}

/// The first line of an export.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ExportHeader {
    pub format: u32,
    pub public_key: PublicKey,
    /// The receipt for the last entry.
    pub receipt: Receipt,
}

impl Receipt {
    pub fn is_signed_by(&self, key: &PublicKey) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&self.signature.0);
        let message = signed_text(&self.campaign, self.seq, self.hash);
        VerifyingKey::from_bytes(&key.0).is_ok_and(|key| key.verify_strict(message.as_bytes(), &signature).is_ok())
    }
}

/// The service's private key. AWS-LC signs twice as fast, and dalek has the strict check that an audit needs.
pub struct Signer(Ed25519KeyPair);

impl Signer {
    pub fn new(secret: &[u8; 32]) -> Signer {
        Signer(Ed25519KeyPair::from_seed_unchecked(secret).expect("any 32 bytes are a key"))
    }

    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().as_ref().try_into().expect("a public key has 32 bytes"))
    }

    pub fn receipt(&self, campaign: &Id, seq: u64, hash: Digest) -> Receipt {
        let signature = self.0.sign(signed_text(campaign, seq, hash).as_bytes());
        let signature = Signature(signature.as_ref().try_into().expect("a signature has 64 bytes"));
        Receipt { campaign: campaign.clone(), seq, hash, signature }
    }

    pub fn export_header(&self, campaign: &Id, seq: u64, hash: Digest) -> ExportHeader {
        ExportHeader {
            format: EXPORT_FORMAT,
            public_key: self.public_key(),
            receipt: self.receipt(campaign, seq, hash),
        }
    }
}

fn signed_text(campaign: &Id, seq: u64, hash: Digest) -> String {
    format!(r#"{{"campaign":{},"hash":"{hash}","seq":{seq}}}"#, json!(campaign))
}
