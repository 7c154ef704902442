//! Java, with `javac` and `java`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::java_classes::Classes;
use crate::process::build::{Build, ToolRun, tool_key, without_byte_order_mark, words};
use crate::process::cache::Dependencies;
use crate::process::error::Cause;
use crate::process::program::Runtime;
use crate::process::{BuildMode, Program, system};

/// The locale is fixed, since a German one would print `3,5`. The serial collector starts fastest.
/// A killed virtual machine would leave its performance data in `/tmp`.
const RUN_OPTIONS: &str = "-DONLINE_JUDGE=true -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 \
    -Duser.language=en -Duser.country=US -Duser.language.format=en -Duser.country.format=US \
    -XX:+UseSerialGC -XX:-UsePerfData";

/// `javac` runs for a moment only, so the quick tier of its own just-in-time compiler serves it best.
const COMPILER: &str =
    "javac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none";

/// The greatest stack that the virtual machine accepts.
const LARGEST_STACK: u64 = 1 << 30;

/// A build that uses other sources is not remembered if their folder has more entries than this.
const MOST_ENTRIES: usize = 2000;

pub(super) fn build(build: &Build<'_>) -> Result<Program, Cause> {
    let text = without_byte_order_mark(&build.text);
    let classes = Classes::of(&String::from_utf8_lossy(text), &build.source);
    let javac = build.tool(&words(COMPILER, []))?;
    // `javac` may be a version manager's script. This option is answered without starting Java.
    let version = build.run(&javac, words("-J-fullversion", []))?.printed;
    let key = tool_key(&javac, &[]).with(version).with_words(env::var_os("JDK_JAVAC_OPTIONS"));

    build.remembered(&key, || {
        // `javac` refuses a byte order mark, and a file that is not named after its public class.
        // Judges accept `public class Main` under any name, so such a file is compiled as a copy.
        let own_name = build.source.file_name().unwrap_or_default();
        let name: OsString =
            classes.public.as_ref().map_or(own_name.into(), |it| format!("{it}.java").into());
        let mut file = build.source.clone();
        if name != own_name || text.len() < build.text.len() {
            file = build.scratch.join(name);
            fs::write(&file, text)?;
        }
        let compile = |source_path: OsString| -> Result<ToolRun, Cause> {
            let (output, sources) = (&build.output, &source_path);
            build.run(&javac, words("-d", [output, &"-cp", output, &"-sourcepath", sources, &file]))
        };

        // A judge sees the one file. A neighbour such as `Stack.java` must not hide a library class.
        let alone = compile(build.output.clone().into())?;
        if alone.is_success() {
            return Ok(Some(Dependencies::default()));
        }
        let root = source_root(build.folder(), &classes.package)?;
        let sources = sources_under(root.as_deref().unwrap_or(build.folder()));
        let is_source = |path: &&PathBuf| path.extension().is_some_and(|it| it == "java");
        if sources.as_ref().is_some_and(|it| it.read.iter().filter(is_source).count() <= 1) {
            return alone.checked().map(|_| None);
        }
        let source_path = match root {
            Some(root) => root.into(),
            None => with_copies_of_neighbours(build, &classes.package)?,
        };
        compile(source_path)?.checked()?;
        Ok(sources)
    })?;
    virtual_machine(build, words("-cp", [&build.output, &classes.main.ok_or(Cause::NoMainClass)?]))
}

/// `java` as a judge starts it, with `entry` to say what it runs.
pub(super) fn virtual_machine(build: &Build<'_>, entry: Vec<OsString>) -> Result<Program, Cause> {
    let stack = system::stack_size().min(LARGEST_STACK) >> 10;
    let assertions = if build.mode == BuildMode::Helper { "-ea" } else { "" };
    let options = words(&format!("{RUN_OPTIONS} -Xss{stack}k {assertions}"), []);
    let java = Program::at(build.tool(&words("java", []))?.executable);
    Ok(Program { prefix: [options, entry].concat(), runtime: Runtime::Jvm, ..java })
}

/// Fits the heap to a memory limit, as judges do. Otherwise the collector would let garbage grow
/// past the limit. The young generation is small, so that one array can take most of the heap.
pub(in crate::process) fn heap_options(memory_limit: u64) -> [OsString; 2] {
    // The machine itself needs some 40 MiB. The upper bound is one that any 64-bit system can map.
    let heap = (memory_limit >> 20).saturating_sub(40).clamp(16, 64 << 10);
    [format!("-Xmx{heap}m").into(), format!("-Xmn{}m", (heap / 8).min(128)).into()]
}

/// The folder in which `javac` must look for other sources: `src` for `src/a/b/Main.java` in the
/// package `a.b`. `None` if the folders are not named after the package.
fn source_root(folder: &Path, package: &[String]) -> io::Result<Option<PathBuf>> {
    let folder = if package.is_empty() { folder.into() } else { fs::canonicalize(folder)? };
    let is_named_so = folder.ends_with(package.iter().collect::<PathBuf>());
    Ok(folder.ancestors().nth(package.len()).filter(|_| is_named_so).map(Path::to_owned))
}

/// Copies the neighbours into folders that are named after the package, and gives a source path
/// that finds them there.
fn with_copies_of_neighbours(build: &Build<'_>, package: &[String]) -> Result<OsString, Cause> {
    let root = build.scratch.join("sources");
    let folder = root.join(package.iter().collect::<PathBuf>());
    fs::create_dir_all(&folder)?;
    for entry in fs::read_dir(build.folder())? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "java")
            && let Ok(text) = fs::read(&path)
            && Classes::of(&String::from_utf8_lossy(&text), &path).package == package
        {
            let copy = folder.join(path.file_name().unwrap_or_default());
            fs::write(copy, without_byte_order_mark(&text))?;
        }
    }
    Ok(env::join_paths([&root, build.folder()]).map_err(io::Error::other)?)
}

/// Every source under `root`, and every folder, since a new file may hide a class.
fn sources_under(root: &Path) -> Option<Dependencies> {
    let (mut found, mut folders, mut entries) = (Dependencies::default(), vec![root.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).into_iter().flatten() {
            let path = entry.ok()?.path();
            entries += 1;
            if entries > MOST_ENTRIES {
                return None;
            } else if path.extension().is_some_and(|it| it == "java") {
                found.read.insert(path);
            } else if path.is_dir() && !path.file_name()?.to_string_lossy().contains('.') {
                folders.push(path);
            }
        }
        found.read.insert(folder);
    }
    Some(found)
}
