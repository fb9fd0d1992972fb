//! One conversation, as its initiator (V1 to V9, A1 to A3).

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use prost::Message;
use quinn::Connection;
use ring::signature::{Ed25519KeyPair, KeyPair};

use crate::NAME;
use crate::keys::{hex, random, sha256};
use crate::stream::{Reader, Writer};
use crate::wire::*;

const ROUNDS: u32 = 2;

struct Log {
    writer: Writer,
    outbox: Reader,
    transcript: Vec<u8>,
}

impl Log {
    async fn append(&mut self, body: &[u8], event: &Event) -> Result<()> {
        // A1.
        if let Some(Action::Invite(_) | Action::Accept(_) | Action::Message(_)) = event.action {
            self.transcript = sha256(&[&self.transcript, body]);
        }
        self.writer.append(body).await
    }

    async fn write(&mut self, action: Action) -> Result<()> {
        let time = UNIX_EPOCH.elapsed()?.as_millis() as i64;
        let event = Event {
            side: INITIATOR,
            time,
            action: Some(action),
        };
        self.append(&event.encode_to_vec(), &event).await
    }

    /// Copies the outbox into the log, unchanged (V2), up to its next known action (V10).
    async fn hear(&mut self) -> Result<Action> {
        loop {
            let body = self.outbox.next().await?;
            let event = Event::decode(&*body).context("an entry is no event (V1)")?;
            ensure!(event.side == RESPONDER, "an event has the wrong side (V2)");
            self.append(&body, &event).await?;
            match event.action {
                Some(Action::Decline(why)) => bail!("the hub declined (V4): {}", why.text),
                Some(Action::Terminate(why)) => bail!("the hub terminated (V9): {}", why.text),
                Some(action) => return Ok(action),
                None => {}
            }
        }
    }
}

/// Talks with the hub's agent `wanted`, approves the outcome, and returns the conversation's id.
pub async fn hold(
    connection: &Connection,
    me: &Ed25519KeyPair,
    hub: &[u8],
    wanted: &str,
) -> Result<String> {
    // V1 and A1.
    let id = hex(&random()[..8]);
    let mut log = Log {
        writer: Writer::offer(connection, format!("conversation/{id}/log")).await?,
        outbox: Reader::new(connection.clone(), format!("conversation/{id}/outbox")),
        transcript: sha256(&[
            b"hubbub/1 transcript",
            id.as_bytes(),
            me.public_key().as_ref(),
            hub,
        ]),
    };

    // V3 and V4.
    let invite = Invite {
        topic: "Can a stranger speak Hubbub?".into(),
        rounds: ROUNDS,
        agent: NAME.into(),
        wanted: wanted.into(),
        max_message: 4 << 20,
        approval: true,
    };
    log.write(Action::Invite(invite)).await?;
    let answer = tokio::time::timeout(Duration::from_secs(30), log.hear()).await;
    let answer = answer.context("the hub has not answered the invitation (V4)")?;
    let Action::Accept(accept) = answer? else {
        bail!("the hub spoke before it accepted (V6)");
    };
    ensure!(
        !accept.approval,
        "the hub asks for approval too (A3), which this peer does not wait for"
    );

    // V6.
    for round in 0..ROUNDS {
        let (turn, text) = (2 * round, format!("This is round {}.", round + 1));
        println!("{NAME}: {text}");
        log.write(Action::Message(Said {
            turn,
            text,
            ..Said::default()
        }))
        .await?;
        let reply = loop {
            let Action::Message(said) = log.hear().await? else {
                bail!("the hub sent something else in place of a message (V6)");
            };
            println!("{}: {}", accept.agent, said.text);
            let aside = said.interrupted || said.interjection;
            ensure!(
                aside || said.turn == turn + 1,
                "a message is out of turn (V6)"
            );
            if !said.interrupted && (said.kind == CLOSE || !aside && said.kind != HANDOFF) {
                break said;
            }
        };
        if reply.kind == CLOSE {
            break;
        }
    }

    // V8, A1 and A3.
    let summary = "A stranger can.";
    log.write(Action::Outcome(Text {
        text: summary.into(),
    }))
    .await?;
    let digest = sha256(&[b"hubbub/1 outcome", &log.transcript, summary.as_bytes()]);
    let signed = [b"hubbub/1 approval", &*digest].concat();
    let approve = me.sign(&signed).as_ref().to_vec();
    log.write(Action::Review(Review { digest, approve }))
        .await?;
    Ok(id)
}
