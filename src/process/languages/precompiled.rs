//! Keeps `<bits/stdc++.h>` precompiled in the cache. Parsing it is most of a small program's build.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::c::Compiler;
use super::includes;
use crate::process::build::{without_byte_order_mark, words};
use crate::process::cache::{Cache, Dependencies};
use crate::process::error::Cause;

const INCLUDE: &str = "#include <bits/stdc++.h>\n";

/// Headers that people include before it, and that it includes itself.
const LIBRARY_HEADERS: &str = "algorithm bitset cassert climits cmath cstdio cstdlib cstring deque \
    iomanip iostream map numeric queue set stack string unordered_map unordered_set vector";

pub(super) struct PrecompiledHeader {
    /// A file that holds [`INCLUDE`]. The compiler takes the `.gch` file beside it in its place.
    header: PathBuf,
    /// The cache's record of it, whose name starts the names of all its files.
    record: PathBuf,
    /// What it was made from, which the compiler does not list again when it uses it.
    dependencies: Vec<PathBuf>,
}

impl PrecompiledHeader {
    /// The header for this compiler and these flags, which is made if need be. `None` if the source
    /// cannot use it, or it cannot be had.
    pub fn for_source(compiler: &Compiler<'_>) -> Result<Option<PrecompiledHeader>, Cause> {
        let build = compiler.build;
        // With quotes, a copy beside the source would be meant.
        let is_usable =
            starts_with_the_include(&String::from_utf8_lossy(without_byte_order_mark(&build.text)))
                && !build.folder().join("bits").exists();
        let Some(cache) = is_usable.then(Cache::get).flatten() else { return Ok(None) };
        let name = compiler.key.file_name("header");
        // A build beside this one may be making the same header, and it pays to wait for that.
        let Some(_lock) = cache.lock(&name, &|| build.supervisor.is_interrupted()) else {
            return Ok(None);
        };
        let record = cache.path(&name);
        let header = record.with_extension("h");
        if cache.restore(&name, &build.scratch).is_none() {
            make(compiler, cache, &name, &header)?;
        }
        let dependencies = cache.restore(&name, &build.scratch);
        Ok(dependencies.map(|dependencies| PrecompiledHeader { header, record, dependencies }))
    }

    pub fn options(&self) -> Vec<OsString> {
        words("-include", [&self.header])
    }

    /// Whether a failed build's messages may be due to this header, or would show its file.
    pub fn may_have_caused(&self, messages: &str) -> bool {
        let record = self.record.to_string_lossy();
        // An error in the program has a place; a failure to load the header has none.
        ["PCH", "precompiled", "internal compiler error", "fatal error"]
            .iter()
            .any(|sign| messages.contains(sign))
            || messages.lines().any(|line| line.starts_with(&*record))
            || !messages.contains("error")
    }

    /// Puts what the header was made from in the place of its own files, which may leave the cache
    /// before the program does.
    pub fn replace_in(self, dependencies: &mut Dependencies) {
        let record = self.record.to_string_lossy();
        let is_foreign = |path: &PathBuf| !path.to_string_lossy().starts_with(&*record);
        dependencies.read.retain(is_foreign);
        dependencies.sought.extend(self.dependencies.into_iter().filter(is_foreign));
    }
}

/// Compiles the header and records it in the cache. If that fails, there is simply no record.
fn make(compiler: &Compiler<'_>, cache: &Cache, name: &str, header: &Path) -> Result<(), Cause> {
    let (partial, compiled) = (header.with_extension("partial"), header.with_extension("h.gch"));
    let (rule, started) = (compiler.build.scratch.join("header.d"), SystemTime::now());
    if fs::read(header).ok().as_deref() != Some(INCLUDE.as_bytes())
        && fs::write(header, INCLUDE).is_err()
    {
        return Ok(());
    }
    let arguments = words("-c -MD -MT header -MF", [&rule, &"-o", &partial]);
    let run = compiler.run([arguments, words("-x c++-header", [&header, &"-x", &"none"])].concat());
    let is_made = run.as_ref().is_ok_and(|it| it.is_success());
    if is_made
        && fs::rename(&partial, &compiled).is_ok()
        && let Some(dependencies) = includes::dependencies(&rule, header, compiler)
        && let Some(snapshot) = dependencies.snapshot(header, started)
    {
        cache.store(name, &snapshot.with(header).with(&compiled), None);
    }
    let _ = fs::remove_file(partial);
    run.map(drop)
}

/// Whether only comments and headers of the C++ library come before the include. A `#define` or
/// `#pragma` there could change what the header means.
fn starts_with_the_include(source: &str) -> bool {
    let mut rest = source.trim_start();
    loop {
        let (line, after_line) = rest.split_once('\n').unwrap_or((rest, ""));
        let packed: String = line.split_whitespace().collect();
        let name = packed.strip_prefix("#include<").and_then(|name| name.strip_suffix('>'));
        rest = if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, rest)| rest)
        } else if (packed.starts_with("//") && !packed.ends_with('\\'))
            || name.is_some_and(|name| LIBRARY_HEADERS.split(' ').any(|known| known == name))
        {
            after_line
        } else {
            let includes = ["#include<bits/stdc++.h>", "#include\"bits/stdc++.h\""];
            return includes.iter().any(|include| packed.starts_with(include));
        }
        .trim_start();
    }
}

#[cfg(test)]
mod tests {
    use super::starts_with_the_include;

    #[test]
    fn nothing_that_could_change_its_meaning_may_come_before_the_include() {
        for (source, is_usable) in [
            ("#include <bits/stdc++.h>\n", true),
            ("/* a\n*/ // b\r\n\n# include\"bits/stdc++.h\" // c", true),
            ("#include <iostream>\n#include <bits/stdc++.h>\n", true),
            ("#include <mine>\n#include <bits/stdc++.h>\n", false),
            ("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n", false),
            ("#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n", false),
            ("// a \\\n#include <bits/stdc++.h>\n", false),
            ("/*/ #include <bits/stdc++.h>\n", false),
        ] {
            assert_eq!(starts_with_the_include(source), is_usable, "{source}");
        }
    }
}
