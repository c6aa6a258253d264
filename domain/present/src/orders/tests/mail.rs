//! Orders among chat.

use serde_json::json;

use super::{commands, script};
use crate::orders::{Mode, Remark, echo};

fn lines(remarks: &[Remark]) -> Vec<usize> {
    remarks.iter().map(|remark| remark.line).collect()
}

#[test]
fn chat_is_ignored_and_reported() {
    let text = "Evening all,\nAs you know, I lost 2d6 men.\n\nRoll 2d6 # siege\nEnd of story.\nTake care,\nMark";
    let read = script("ann", text, Mode::Mail);
    assert_eq!(commands(&read), [json!({"type": "roll", "dice": "2d6", "label": "siege"})]);
    assert_eq!((lines(&read.ignored), read.problems, read.doubts), (vec![1, 2, 5, 6, 7], vec![], vec![]));
}

#[test]
fn a_line_that_starts_with_a_verb_gets_an_error_if_it_names_things_on_the_table() {
    assert_eq!(lines(&script("ann", "Hello\nRoll on summer", Mode::Mail).ignored), [1, 2]);
    assert_eq!(lines(&script("ann", "Hello\nMove a1 a bit nearer the sea", Mode::Mail).problems), [2]);
}

#[test]
fn a_line_that_only_looks_like_an_order_is_not_run() {
    let cases = [
        ("rol 2d6 # siege", "did you mean `roll 2d6 # siege`?"),
        ("Moving a1 to Paris", "did you mean `move a1 to Paris`?"),
        ("Please could you roll 2d6?", "did you mean `roll 2d6`?"),
        ("- drwa events", "did you mean `draw events`?"),
        ("*roll d6*", "did you mean `roll d6`?"),
        ("2d6+1 # siege", "did you mean `roll 2d6+1 # siege`?"),
        ("strike 4 because I slipped", "only the moderator"),
    ];
    for (text, hint) in cases {
        let read = script("ann", text, Mode::Mail);
        assert!(read.orders.is_empty() && read.problems.is_empty(), "{text}: {read:?}");
        assert!(
            matches!(&read.doubts[..], [only] if only.detail.starts_with("not run") && only.detail.contains(hint)),
            "{text}: {read:?}"
        );
    }
}

#[test]
fn what_we_echo_never_runs_however_it_is_indented() {
    let long = format!("say {}", "roll 2d6 ".repeat(30));
    let ours = echo(&format!("roll 2d6 # siege\r\nseal 1:\nmove a1 to paris\u{2028}done\n{long}"));
    assert!(ours.lines().all(|line| line.chars().count() <= 70));
    for quoted in [ours.clone(), ours.replace("| ", " \u{a0} | ")] {
        let read = script("ann", &quoted, Mode::Mail);
        assert_eq!((read.orders, read.problems, read.ignored), (vec![], vec![], vec![]));
    }
}

#[test]
fn a_first_name_finds_its_player_and_a_polite_order_is_recognised() {
    let given = json!({"type": "give", "card": "comet", "to": "cy"});
    assert_eq!(commands(&script("ann", "give comet to Cyrille", Mode::Mail)), [given]);
    let problems = script("ann", "please roll 2d6", Mode::Strict).problems;
    assert!(problems[0].detail.contains("did you mean `roll 2d6`?"), "{problems:?}");
}
