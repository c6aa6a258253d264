//! Fixed-length byte strings, written as lower-case hex.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest as _, Sha256};
use utoipa::ToSchema;

macro_rules! hex_bytes {
    ($(#[$doc:meta])* $name:ident, $length:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
        #[schema(value_type = String)]
        pub struct $name(pub [u8; $length]);

        impl $name {
            fn with_hex<T>(&self, write: impl FnOnce(&str) -> T) -> T {
                let mut text = [0; 2 * $length];
                hex::encode_to_slice(self.0, &mut text).expect("the buffer is twice as long as the bytes");
                write(std::str::from_utf8(&text).expect("hex is ASCII"))
            }
        }

        impl FromStr for $name {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                let mut bytes = [0; $length];
                match hex::decode_to_slice(text, &mut bytes) {
                    Ok(()) if !text.bytes().any(|digit| digit.is_ascii_uppercase()) => Ok($name(bytes)),
                    _ => Err(format!("expected {} lower-case hex digits", 2 * $length)),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.with_hex(|text| f.write_str(text))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.with_hex(|text| serializer.serialize_str(text))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    };
}

hex_bytes!(
    /// 32 bytes in hex: a SHA-256 digest, or a seed.
    Digest,
    32
);
hex_bytes!(
    /// An Ed25519 public key: 32 bytes in hex.
    PublicKey,
    32
);
hex_bytes!(
    /// An Ed25519 signature: 64 bytes in hex.
    Signature,
    64
);

impl Digest {
    /// What the first entry has for `prev`.
    pub const ZERO: Digest = Digest([0; 32]);

    pub fn of(bytes: impl AsRef<[u8]>) -> Digest {
        Digest(Sha256::digest(bytes).into())
    }
}
