//! Files as people save them, and files that are broken.

use std::io::Write;

use flate2::write::GzEncoder;
use tagtone_lexicon::{Atoms, Reader, Source, supertag_treebank};

use crate::{conll, refusal, tagged};

const BARK: &str = "Dogs NOUN 2 nsubj | bark VERB 0 root";

#[test]
fn untidy_files_read_as_clean_ones() {
    let sentence = conll(BARK);
    let clean = format!("{sentence}\n{sentence}\n");
    for untidy in [
        clean.trim_end().to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\t\n"),
        format!("\n# text = Dogs bark\n{sentence}\n \n\n{sentence}"),
        clean.replace("nsubj", "NSUBJ"),
        clean.replace(
            "2\tbark",
            "1.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n2-3\tx\t_\t_\t_\t_\t_\t_\t_\t_\n2\tbark",
        ),
    ] {
        assert_eq!(tagged(&untidy), tagged(&clean), "{untidy:?}");
    }
}

#[test]
fn a_gzipped_file_is_unpacked_and_a_cut_one_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bark.conllu.gz");
    let mut packer = GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(conll(BARK).as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    std::fs::write(&path, &packed).unwrap();
    assert_eq!(
        supertag_treebank(&path, Atoms::Pos).unwrap(),
        tagged(&conll(BARK))
    );
    std::fs::write(&path, &packed[..packed.len() - 9]).unwrap();
    assert!(
        supertag_treebank(&path, Atoms::Pos)
            .unwrap_err()
            .to_string()
            .contains("bark.conllu.gz: ")
    );
}

#[test]
fn a_broken_tree_is_named_by_file_and_line() {
    for (tree, message) in [
        (
            "a X 2 dep | b X 1 dep | c X 0 root",
            "test:4: the heads form a cycle through \"a\"",
        ),
        (
            "a X 0 root | b X 2 dep",
            "test:5: the heads form a cycle through \"b\"",
        ),
        (
            "a X 0 root | b X 7 dep",
            "test:5: the head of \"b\" is \"7\", which is no word of this sentence",
        ),
        (
            "a X 0 root | b X 0 root",
            "test:5: \"b\" is a second root, after \"a\"",
        ),
    ] {
        assert_eq!(
            refusal(&format!("{}\n{}", conll(BARK), conll(tree))),
            message
        );
    }
    assert!(refusal(&conll(BARK).repeat(2)).ends_with("a blank line must part sentences"));
    assert!(refusal("Dogs bark.").starts_with("test:1: expected 10 columns"));
    assert_eq!(refusal("\n# nothing\n"), "test: it has no sentences");
    assert!(refusal(&conll(&["a X 0 root"; 1001].join(" | "))).ends_with("the limit is 1000"));
}

#[test]
fn skipped_trees_and_unknown_relations_are_noted() {
    let text = ["a X 1 dep", BARK, "so ADV 2 vibe | good ADJ 0 root"]
        .map(conll)
        .join("\n");
    let mut reader = Reader {
        skip_broken: true,
        ..Reader::default()
    };
    assert_eq!(reader.tagged(&Source::new("test", &text)).unwrap().len(), 2);
    assert_eq!(reader.notes.skipped.len(), 1);
    assert_eq!(reader.notes.unknown_relations, [("vibe".into(), 1)].into());
}

#[test]
fn four_formats_of_supertagged_text_agree() {
    let expected = tagged("Tom's|X|NP ran|X|S[dcl]\\NP");
    for text in [
        "ID=1\n(<T S[dcl] 1 2> (<L NP X X Tom's NP>) (<L S[dcl]\\NP X X ran S[dcl]\\NP>) )",
        "# raw\nTom's\tTom's\ttom\tPER\tnp\tO\t[]\nran\tran\trun\tEPS\ts:dcl\\np\trun.v.01\t[Agent]",
        "ccg(1,\n ba(s:dcl,\n  t(np, 'Tom\\'s', [from:0]),\n  t(s:dcl\\np, 'ran', [from:6]))).",
    ] {
        assert_eq!(tagged(text), expected);
    }
    assert_eq!(
        refusal("a|X|N\nb|X|(N"),
        "test:2: `(N` is not a category: expected `)` at offset 2"
    );
    assert!(refusal("(<T NP 0 1> (<L N X X a N>)").starts_with("test:1: expected a whole AUTO"));
}
