//! Hands the program its input in exact pieces, so that a block boundary falls wherever we like.

use crate::common::{Outcome, solve};

/// Solves `input` whole, a byte at a time, and in two pieces cut at every byte. All must end alike.
pub fn solve_at_every_cut(arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
    let input = input.as_ref();
    let whole = solve(arguments, input);
    #[cfg(target_os = "linux")]
    {
        let cuts = (1..input.len()).map(|at| vec![&input[..at], &input[at..]]);
        for pieces in cuts.chain([input.chunks(1).collect()]) {
            assert_eq!(solve_in_pieces(arguments, &pieces), whole, "{pieces:?}");
        }
    }
    whole
}

/// A read from a datagram socket gives one datagram, and an empty one is an end of file.
#[cfg(target_os = "linux")]
fn solve_in_pieces(arguments: &str, pieces: &[&[u8]]) -> Outcome {
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixDatagram;

    use crate::common::{Run, Running, casemill};

    let (ours, theirs) = UnixDatagram::pair().unwrap();
    let command = casemill(&format!("solve {arguments}"));
    let running = Running::start(command.to_std().stdin(OwnedFd::from(theirs)));
    // After a fault, nobody listens.
    let _ = pieces.iter().chain([&&[][..]]).try_for_each(|piece| ours.send(piece).map(drop));
    running.wait()
}
