//! `tagtone model pack --header`. `cargo xtask c` compiles the result, and holds its sizes to the
//! library's.

use tagtone_tests::Sandbox;

#[test]
fn the_array_is_the_packed_blob() {
    let sandbox = Sandbox::default();
    sandbox.run("model pack toy.tagtone -o int8.tagtone").text();
    sandbox
        .run("model pack toy.tagtone --header -o toy.h")
        .text();
    let header = sandbox.read("toy.h");
    let bytes: Vec<u8> = header
        .split(['{', '}'])
        .nth(1)
        .unwrap()
        .split([',', '\n'])
        .filter(|number| !number.is_empty())
        .map(|number| number.parse().unwrap())
        .collect();
    assert_eq!(bytes, std::fs::read(sandbox.path("int8.tagtone")).unwrap());
    assert!(header.contains(&format!(" toy_blob[{}]", bytes.len())));
}

#[test]
fn any_file_name_gives_names_that_c_allows() {
    let sandbox = Sandbox::default();
    for (file, name) in [
        ("My-Model.v2.h", "my_model_v2"),
        ("2025.h", "model_2025"),
        ("éclair.h", "model_clair"),
    ] {
        sandbox
            .run(&format!("model pack toy.tagtone --header -o {file}"))
            .text();
        let header = sandbox.read(file);
        assert!(header.contains(&format!(" {name}_blob[")), "{file}");
        assert!(header.contains(&format!("#define {}_MODEL_SIZE ", name.to_uppercase())));
    }
}
