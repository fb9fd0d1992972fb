//! A Hubbub peer, written from `protocol/SPEC.md` alone, whose rules the comments name.
//!
//! It pairs with a hub, holds one conversation and approves the outcome. It stores nothing,
//! and where a hub would refuse an entry or dial again, it fails.

mod conversation;
mod keys;
mod stream;
mod tls;
mod wire;

use std::net::{SocketAddr, ToSocketAddrs};
use std::{process::ExitCode, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use quinn::{Connection, Endpoint};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};

use keys::Psk;
use stream::Stream;
use wire::{Body, Hello, Profile};

const NAME: &str = "rustpeer";
const PATIENCE: Duration = Duration::from_secs(50);

fn main() -> ExitCode {
    if let Err(why) = run() {
        eprintln!("rustpeer: {why:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<()> {
    let [_, address, code] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: rustpeer HOST:PORT CODE");
    };
    let code = Psk::from_code(code)?;
    let address = address
        .to_socket_addrs()
        .ok()
        .and_then(|mut all| all.next());
    let address = address.context("HOST:PORT names no address")?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let any = if address.is_ipv4() {
            "0.0.0.0:0"
        } else {
            "[::]:0"
        };
        let endpoint = Endpoint::client(any.parse()?)?;
        let visit = tokio::time::timeout(PATIENCE, visit(&endpoint, address, &code)).await;
        // H4.
        endpoint.close(0u8.into(), b"");
        let _ = tokio::time::timeout(Duration::from_secs(1), endpoint.wait_idle()).await;
        visit.map_err(|_| anyhow!("the hub took more than {PATIENCE:?}"))?
    })
}

async fn visit(endpoint: &Endpoint, address: SocketAddr, code: &Psk) -> Result<()> {
    // K1.
    let me = keys::key_pair(&keys::random());
    let pairing = async { pair(tls::dial(endpoint, address, code).await?, &me).await };
    let (hub, pair_key) = pairing.await.context("pairing")?;
    println!("paired with {} ({})", hub.name, keys::hub_id(&hub.identity));

    // C1 and C2.
    let connection = tls::dial(endpoint, address, &pair_key).await?;
    let (mut control, hello) = greet(&connection, &me).await?;
    ensure!(hello.identity == hub.identity, "another hub answered (C1)");
    control.send(Body::Profile(Profile::default())).await?;
    let Some(Body::Profile(Profile { agents })) = control.next().await? else {
        bail!("the hub sent no profile (C2)");
    };
    for agent in &agents {
        println!("public agent {}", agent.text);
    }

    let agent = agents.first().context("the hub has no public agent")?;
    let id = conversation::hold(&connection, &me, &hub.identity, &agent.text).await?;
    println!("approved {id}");
    Ok(())
}

/// Opens the control stream, and swaps `Hello`s (F4).
async fn greet(connection: &Connection, me: &Ed25519KeyPair) -> Result<(Stream, Hello)> {
    let mut control = Stream::new(connection.open_bi().await?);
    let (identity, name) = (me.public_key().as_ref().to_vec(), NAME.into());
    control.send(Body::Hello(Hello { identity, name })).await?;
    match control.next().await? {
        Some(Body::Hello(hello)) => Ok((control, hello)),
        other => bail!("wanted a hello (F4), got {other:?}"),
    }
}

/// Returns who the hub is, and the pair key.
async fn pair(connection: Connection, me: &Ed25519KeyPair) -> Result<(Hello, Psk)> {
    let (mut control, hub) = greet(&connection, me).await?;
    let export = |label: &[u8]| {
        let mut out = vec![0; 32];
        let done = connection.export_keying_material(&mut out, label, b"");
        done.map(|()| out).map_err(|_| anyhow!("no TLS exporter"))
    };

    // P1.
    let (mine, binding) = (me.public_key().as_ref(), export(b"EXPORTER-hubbub-proof")?);
    let claim = |role: &[u8]| [b"hubbub/1 ", role, &hub.identity, mine, &binding].concat();
    let proof = me.sign(&claim(b"joiner")).as_ref().to_vec();
    control.send(Body::Proof(proof)).await?;
    let Some(Body::Proof(proof)) = control.next().await? else {
        bail!("the hub sent no proof (P1)");
    };
    let key = UnparsedPublicKey::new(&ED25519, &hub.identity);
    if key.verify(&claim(b"inviter"), &proof).is_err() {
        connection.close(1u8.into(), b"wrong proof");
        bail!("the hub's proof is wrong (P1)");
    }

    // P3.
    let pair_key = Psk(export(b"EXPORTER-hubbub-pair-key")?);
    ensure!(
        control.next().await?.is_none(),
        "the hub did not end its half (P3)"
    );
    connection.close(0u8.into(), b"");
    Ok((hub, pair_key))
}
