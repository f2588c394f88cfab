use tagtone_core::Kernel;
use tagtone_tests::{Sandbox, TOY, random_blob};

use crate::ANALYZE;

#[test]
fn an_empty_cut_altered_foreign_or_newer_model_is_refused() {
    let (sandbox, good) = (Sandbox::default(), random_blob(TOY, 1));
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "not a Tagtone model"),
        (b"GGUF".repeat(40), "not a Tagtone model"),
        (good[..good.len() / 2].into(), "cut short"),
        (changed(good.len() / 2), "checksum"),
        (changed(8), "newer"),
    ] {
        sandbox.write("bad.tagtone", bytes);
        for arguments in [
            "analyze --text x --model bad.tagtone",
            "model info bad.tagtone",
        ] {
            sandbox
                .run(arguments)
                .assert_refused(&["bad.tagtone", cause]);
        }
    }
}

#[test]
fn model_info_gives_the_shape() {
    let sandbox = Sandbox::default();
    let info = &sandbox.run("model info toy.tagtone --format jsonl").json()[0];
    assert_eq!(info["dimensions"]["width"], TOY.width);
    assert_eq!(
        info["parameters"],
        tagtone_core::Blob::parse(&random_blob(TOY, 1))
            .unwrap()
            .parameters()
    );
    let table = sandbox.run("model info toy.tagtone");
    assert!(table.text().contains("2 layers, width 18") && table.out.contains("random weights"));
}

#[test]
fn a_kernel_runs_or_is_refused_by_name() {
    let sandbox = Sandbox::default();
    Kernel::request_amx();
    for name in Kernel::NAMES {
        let run = sandbox.run(&format!("{ANALYZE} --text pizza --kernel {name}"));
        match Kernel::named(name) {
            Some(_) => assert!(run.text().contains("pizza")),
            None => run.assert_refused(&[name, "portable"]),
        }
    }
}

#[test]
fn a_packed_model_says_so_and_runs_only_in_int8() {
    let sandbox = Sandbox::default();
    sandbox.run("model pack toy.tagtone -o int8.tagtone").text();
    assert_eq!(
        sandbox.run("model info int8.tagtone --format jsonl").json()[0]["weights"],
        "int8"
    );
    let analyze = "analyze --model int8.tagtone --text pizza";
    assert!(sandbox.run(analyze).text().contains("pizza"));
    sandbox
        .run(&format!("{analyze} --precision f16"))
        .assert_refused(&["packed as int8"]);
    sandbox
        .run("model pack toy.tagtone -o toy.tagtone")
        .assert_refused(&["also an input"]);
}
