//! Writes the module and its JavaScript glue into a folder, as `wasm-bindgen --target web` does, with nothing to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let (module, folder) = paths.next().zip(paths.next()).ok_or("usage: glue MODULE FOLDER")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
