//! Frames (F1 to F3), and the two ends of a mirror (M2 to M6).

use anyhow::{Context, Result, bail, ensure};
use prost::Message;
use quinn::{Connection, ReadError, ReadExactError, RecvStream, SendStream};

use crate::wire::{Body, Cursor, Entry, Frame, Text};

pub struct Stream {
    send: SendStream,
    recv: RecvStream,
    /// F2.
    max_frame: usize,
}

impl Stream {
    pub fn new((send, recv): (SendStream, RecvStream)) -> Self {
        let max_frame = 256 << 10;
        Self {
            send,
            recv,
            max_frame,
        }
    }

    /// F1.
    pub async fn send(&mut self, body: Body) -> Result<()> {
        let frame = Frame { body: Some(body) }.encode_length_delimited_to_vec();
        Ok(self.send.write_all(&frame).await?)
    }

    /// The next known body (F1, F3), or `None` at the end. A `Refusal` is an error (M5).
    pub async fn next(&mut self) -> Result<Option<Body>> {
        loop {
            let (mut size, mut byte) = (0, [0x80]);
            for shift in [0, 7, 14, 21] {
                match self.recv.read_exact(&mut byte).await {
                    Err(ReadExactError::FinishedEarly(_)) if shift == 0 => return Ok(None),
                    read => read?,
                }
                size |= usize::from(byte[0] & 0x7f) << shift;
                if byte[0] < 0x80 {
                    break;
                }
            }
            ensure!(
                byte[0] < 0x80 && size <= self.max_frame,
                "a frame is too large (F2)"
            );
            let mut frame = vec![0; size];
            self.recv.read_exact(&mut frame).await?;
            match Frame::decode(&*frame).context("a bad frame (F2)")?.body {
                Some(Body::Refusal(why)) => bail!("the hub refused (M5): {}", why.text),
                Some(body) => return Ok(Some(body)),
                None => {}
            }
        }
    }
}

fn is_reset(why: &anyhow::Error) -> bool {
    matches!(
        why.downcast_ref(),
        Some(ReadExactError::ReadError(ReadError::Reset(_)))
    )
}

/// Writes a new named stream, one entry at a time.
pub struct Writer(Stream, Cursor);

impl Writer {
    /// M2 and M3.
    pub async fn offer(connection: &Connection, name: String) -> Result<Self> {
        let mut stream = Stream::new(connection.open_bi().await?);
        stream.send(Body::Offer(Text { text: name })).await?;
        match stream.next().await? {
            Some(Body::Cursor(Cursor { seq: 0, .. })) => Ok(Self(stream, Cursor::start())),
            other => bail!("wanted an empty cursor (M2), got {other:?}"),
        }
    }

    /// Returns once the hub has acknowledged the entry (M4).
    pub async fn append(&mut self, body: &[u8]) -> Result<()> {
        let Self(stream, head) = self;
        *head = head.after(body);
        let (Cursor { seq, hash }, body) = (head.clone(), body.to_vec());
        stream.send(Body::Entry(Entry { seq, hash, body })).await?;
        match stream.next().await? {
            Some(Body::Cursor(cursor)) if cursor == *head => Ok(()),
            other => bail!("wanted the cursor of entry {seq} (M4), got {other:?}"),
        }
    }
}

/// Reads one named stream, over as many offers as that takes (M5).
pub struct Reader {
    connection: Connection,
    name: String,
    stream: Option<Stream>,
    head: Cursor,
}

impl Reader {
    pub fn new(connection: Connection, name: String) -> Self {
        Self {
            connection,
            name,
            stream: None,
            head: Cursor::start(),
        }
    }

    /// Waits for the offer (M2), and refuses any other (V1).
    async fn accept(&self) -> Result<Stream> {
        loop {
            let mut stream = Stream::new(self.connection.accept_bi().await?);
            let Some(Body::Offer(offer)) = stream.next().await? else {
                bail!("a stream began without an offer (M2)");
            };
            if offer.text == self.name {
                stream.max_frame = 8 << 20;
                stream.send(Body::Cursor(self.head.clone())).await?;
                return Ok(stream);
            }
            let text = "unknown stream".into();
            stream.send(Body::Refusal(Text { text })).await?;
        }
    }

    /// The body of the next entry, checked against the chain and acknowledged (M4).
    pub async fn next(&mut self) -> Result<Vec<u8>> {
        loop {
            let mut stream = match self.stream.take() {
                Some(stream) => stream,
                None => self.accept().await?,
            };
            let Entry { seq, hash, body } = match stream.next().await {
                Ok(Some(Body::Entry(entry))) => entry,
                // M5: after an end or a reset, the writer offers the stream again.
                Ok(None) => continue,
                Err(why) if is_reset(&why) => continue,
                other => bail!("wanted an entry (M3), got {:?}", other?),
            };
            self.head = self.head.after(&body);
            ensure!(
                self.head == Cursor { seq, hash },
                "entry {seq} breaks the chain (M1)"
            );
            stream.send(Body::Cursor(self.head.clone())).await?;
            self.stream = Some(stream);
            return Ok(body);
        }
    }
}
