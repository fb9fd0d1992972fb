//! Keys (K1 to K4) and the hash chain (M1).

use anyhow::{Context, Result, ensure};
use ring::{digest, hkdf, rand, signature::Ed25519KeyPair};

use crate::wire::Cursor;

pub fn sha256(parts: &[&[u8]]) -> Vec<u8> {
    let hash = digest::digest(&digest::SHA256, &parts.concat());
    hash.as_ref().to_vec()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn random() -> [u8; 32] {
    let bytes = rand::generate(&rand::SystemRandom::new());
    bytes.expect("the system has randomness").expose()
}

pub fn key_pair(seed: &[u8; 32]) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed")
}

/// K1.
pub fn hub_id(identity: &[u8]) -> String {
    hex(&sha256(&[identity])[..16])
}

/// A pairing code's bytes (K2), or a pair key (P3).
pub struct Psk(pub Vec<u8>);

impl Psk {
    /// K2.
    pub fn from_code(code: &str) -> Result<Self> {
        let code = code.replace('-', "");
        ensure!(code.len() == 16, "a code has 16 characters");
        let mut bits = 0;
        for c in code.chars() {
            let digit = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".find(c);
            bits = bits << 5 | digit.with_context(|| format!("no code has a {c:?}"))? as u128;
        }
        Ok(Self(bits.to_be_bytes()[6..].to_vec()))
    }

    /// K3. A shorter output of HKDF is a prefix of this one.
    pub fn derive(&self, info: &str) -> [u8; 32] {
        let mut out = [0; 32];
        hkdf::Salt::new(hkdf::HKDF_SHA256, b"hubbub")
            .extract(&self.0)
            .expand(&[info.as_bytes()], hkdf::HKDF_SHA256)
            .and_then(|key| key.fill(&mut out))
            .expect("HKDF can give 32 bytes");
        out
    }

    /// K3.
    pub fn server_name(&self) -> String {
        hex(&self.derive("key id")[..16]) + ".hubbub"
    }

    /// K4.
    pub fn role_key(&self, role: &str) -> Ed25519KeyPair {
        key_pair(&self.derive(role))
    }
}

/// M1.
impl Cursor {
    pub fn start() -> Self {
        let hash = vec![0; 32];
        Self { seq: 0, hash }
    }

    pub fn after(&self, body: &[u8]) -> Self {
        let seq = self.seq + 1;
        let hash = sha256(&[&self.hash, &seq.to_be_bytes(), body]);
        Self { seq, hash }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ring::signature::KeyPair;

    fn vectors() -> serde_json::Value {
        serde_json::from_str(include_str!("../../../protocol/vectors.json")).unwrap()
    }

    #[test]
    fn keys_match_the_vectors() {
        let want = vectors();
        let psk = Psk::from_code(want["code"].as_str().unwrap()).unwrap();
        let [inviter, joiner] = ["inviter", "joiner"].map(|role| *psk.role_key(role).public_key());
        assert_eq!(hex(&psk.0), want["psk"]);
        assert_eq!(psk.server_name(), want["server_name"]);
        assert_eq!(hex(inviter.as_ref()), want["inviter_public_key"]);
        assert_eq!(hex(joiner.as_ref()), want["joiner_public_key"]);
        assert_eq!(
            hub_id(inviter.as_ref()),
            want["hub_id_of_inviter_public_key"]
        );
    }

    #[test]
    fn the_chain_matches_the_vectors() {
        let mut head = Cursor::start();
        for entry in vectors()["chain"].as_array().unwrap() {
            head = head.after(entry["body"].as_str().unwrap().as_bytes());
            assert_eq!(hex(&head.hash), entry["hash"]);
        }
        assert_ne!(head.seq, 0);
    }
}
