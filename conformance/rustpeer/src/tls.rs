//! The handshake (H1 to H3).

use std::{net::SocketAddr, sync::Arc};

use anyhow::{Result, anyhow};
use quinn::{Connection, Endpoint, crypto::rustls::QuicClientConfig};
use ring::signature::{Ed25519KeyPair, KeyPair};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};

use crate::keys::Psk;

/// Dials as the joiner (K4).
pub async fn dial(endpoint: &Endpoint, address: SocketAddr, psk: &Psk) -> Result<Connection> {
    let seed = der(0x04, &[&der(0x04, &[&psk.derive("joiner")])]);
    let pkcs8 = der(0x30, &[b"\x02\x01\x00", ED25519, &seed]);
    let mut tls = rustls::ClientConfig::builder_with_provider(provider().into())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(OnlyKey(key_info(&psk.role_key("inviter")))))
        .with_client_auth_cert(
            vec![certificate(&psk.role_key("joiner")).into()],
            PrivateKeyDer::Pkcs8(pkcs8.into()),
        )?;
    // H1.
    tls.alpn_protocols = vec![b"hubbub/1".to_vec()];
    tls.resumption = rustls::client::Resumption::disabled();
    let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    // C4.
    let mut transport = quinn::TransportConfig::default();
    transport.max_concurrent_bidi_streams(2048u32.into());
    config.transport_config(Arc::new(transport));
    // H2.
    let handshake = endpoint.connect_with(config, address, &psk.server_name())?;
    handshake
        .await
        .map_err(|why| anyhow!("no handshake (H2, H3): {why}"))
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum keys, but builds quickly"
)]
fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

const ED25519: &[u8] = b"\x30\x05\x06\x03\x2b\x65\x70";

/// A DER value of less than 256 bytes.
fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    match u8::try_from(body.len()).expect("a short value") {
        size @ ..128 => [vec![tag, size], body].concat(),
        size => [vec![tag, 0x81, size], body].concat(),
    }
}

fn key_info(key: &Ed25519KeyPair) -> Vec<u8> {
    let bits = der(0x03, &[&[0], key.public_key().as_ref()]);
    der(0x30, &[ED25519, &bits])
}

/// H3: only the key matters, so the certificate names nobody and expired long ago.
fn certificate(key: &Ed25519KeyPair) -> Vec<u8> {
    let (version_and_serial, nobody) = (b"\xa0\x03\x02\x01\x02\x02\x01\x01", b"\x30\x00");
    let time = der(0x17, &[b"700101000000Z"]);
    let (validity, info) = (der(0x30, &[&time, &time]), key_info(key));
    let body = der(
        0x30,
        &[
            version_and_serial,
            ED25519,
            nobody,
            &validity,
            nobody,
            &info,
        ],
    );
    let signature = der(0x03, &[&[0], key.sign(&body).as_ref()]);
    der(0x30, &[&body, ED25519, &signature])
}

/// H3: accepts only a certificate with this SubjectPublicKeyInfo.
#[derive(Debug)]
struct OnlyKey(Vec<u8>);

impl ServerCertVerifier for OnlyKey {
    fn verify_server_cert(
        &self,
        cert: &CertificateDer,
        others: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let info = rustls::server::ParsedCertificate::try_from(cert)?.subject_public_key_info();
        if *info != *self.0 || !others.is_empty() {
            return Err(CertificateError::ApplicationVerificationFailure.into());
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(Error::General("only TLS 1.3 is allowed (H1)".into()))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let known = provider().signature_verification_algorithms;
        rustls::crypto::verify_tls13_signature(message, cert, signed, &known)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}

#[test]
fn only_the_inviters_key_is_accepted() {
    let psk = Psk(vec![7; 10]);
    let verifier = OnlyKey(key_info(&psk.role_key("inviter")));
    let name = psk.server_name().try_into().unwrap();
    for (role, accepted) in [("inviter", true), ("joiner", false)] {
        let cert = certificate(&psk.role_key(role)).into();
        let verdict = verifier.verify_server_cert(&cert, &[], &name, &[], UnixTime::now());
        assert_eq!(verdict.is_ok(), accepted, "{role}");
    }
}
