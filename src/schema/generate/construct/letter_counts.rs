//! Makes a string meet conditions such as `count(s, "S")==1`.

use crate::base::rng::Rng;
use crate::schema::bounds::Bounds;

/// Changes as few characters as it must, at random places, for each letter's count to be within
/// `wanted`. Returns whether that could be done.
pub(crate) fn adjust(
    string: &mut [u8],
    alphabet: &[u8],
    wanted: &[Bounds; 128],
    rng: &mut Rng,
) -> bool {
    let mut counts = [0; 128];
    string.iter().for_each(|&letter| counts[usize::from(letter)] += 1);
    let mut targets = counts;
    let letters = || alphabet.iter().map(|&letter| usize::from(letter));
    letters().for_each(|letter| targets[letter] = wanted[letter].nearest(counts[letter]));
    if targets == counts {
        return true;
    }
    // The other letters make up the difference in length, in equal parts while they can.
    let mut missing = string.len() as i128 - targets.iter().sum::<i128>();
    while missing != 0 {
        let room =
            |letter: usize| wanted[letter].nearest(targets[letter] + missing) - targets[letter];
        let mut open: Vec<usize> = letters().filter(|&letter| room(letter) != 0).collect();
        if open.is_empty() {
            return false;
        }
        rng.shuffle(&mut open);
        for (others, letter) in open.into_iter().enumerate().rev() {
            let target = wanted[letter].nearest(targets[letter] + missing / (others as i128 + 1));
            missing -= target - targets[letter];
            targets[letter] = target;
        }
    }
    let gain = |letter: usize| (targets[letter] - counts[letter]).max(0) as usize;
    let mut added: Vec<u8> =
        letters().flat_map(|letter| std::iter::repeat_n(letter as u8, gain(letter))).collect();
    rng.shuffle(&mut added);
    for slot in string {
        let letter = usize::from(*slot);
        let surplus = counts[letter] - targets[letter];
        if surplus > 0 && i128::from(rng.below(counts[letter] as u64)) < surplus {
            *slot = added.pop().unwrap_or(*slot);
        } else {
            targets[letter] -= 1;
        }
        counts[letter] -= 1;
    }
    true
}
