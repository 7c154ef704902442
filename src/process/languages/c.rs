//! C and C++, with GCC or Clang.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::includes;
use super::precompiled::PrecompiledHeader;
use crate::process::build::{Build, ToolRun, tool_key, variable, words};
use crate::process::cache::{Dependencies, Key};
use crate::process::error::Cause;
use crate::process::{BuildMode, Program, sanitizer};

/// What differs between the two languages.
struct Dialect {
    /// As the compiler's `-x` names it.
    name: &'static str,
    compiler_variable: &'static str,
    default_compiler: &'static str,
    flags_variable: &'static str,
    /// The first that the compiler knows is used. The provisional names work in old and new
    /// compilers alike.
    standards: &'static [&'static str],
    libraries: &'static str,
    /// What static linking needs, which some systems install apart from the compiler.
    archives: &'static [&'static str],
}

const C: Dialect = Dialect {
    name: "c",
    compiler_variable: "CC",
    default_compiler: "cc",
    flags_variable: "CFLAGS",
    standards: &[""],
    libraries: "-lm",
    archives: &["libc.a"],
};

const CPP: Dialect = Dialect {
    name: "c++",
    compiler_variable: "CXX",
    default_compiler: "c++",
    flags_variable: "CXXFLAGS",
    standards: &["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a", "-std=gnu++1z", ""],
    libraries: "",
    archives: &["libc.a", "libstdc++.a"],
};

pub(super) fn build_c(build: &Build<'_>) -> Result<Program, Cause> {
    build_in(&C, build)
}

pub(super) fn build_cpp(build: &Build<'_>) -> Result<Program, Cause> {
    build_in(&CPP, build)
}

fn build_in(dialect: &'static Dialect, build: &Build<'_>) -> Result<Program, Cause> {
    let mut program = Program::at(build.executable());
    if build.mode == BuildMode::Sanitized {
        program = sanitizer::prepare(program)?;
    }
    let compiler = Compiler::find(dialect, build)?;
    if compiler.search_path.is_empty() {
        // It is not like GCC, so it cannot be asked what the build depends on.
        compiler.link(Vec::new(), false)?.checked()?;
    } else {
        build.remembered(&compiler.key, || compiler.compile())?;
    }
    Ok(program)
}

/// A compiler with its flags.
pub(super) struct Compiler<'a> {
    dialect: &'static Dialect,
    pub build: &'a Build<'a>,
    tool: Program,
    own_flags: Vec<OsString>,
    /// They come last, so that they override ours and can name libraries.
    user_flags: Vec<OsString>,
    /// The folders that are searched for headers.
    pub search_path: Vec<PathBuf>,
    pub key: Key,
}

impl<'a> Compiler<'a> {
    /// Has the compiler preprocess an empty file with `-v`. That takes a few milliseconds, and shows
    /// whether it knows a standard. It prints its version, its search paths and the meaning of
    /// `-march=native`, whatever script or environment variable set them, so that goes in the key.
    fn find(dialect: &'static Dialect, build: &'a Build<'a>) -> Result<Compiler<'a>, Cause> {
        let mut compiler = Compiler {
            dialect,
            build,
            tool: build.tool(&variable(dialect.compiler_variable, dialect.default_compiler)?)?,
            own_flags: Vec::new(),
            user_flags: variable(dialect.flags_variable, "")?,
            search_path: Vec::new(),
            key: Key::new(),
        };
        let in_english = compiler.tool.with_variable("LC_ALL", "C");
        let flags = if build.mode == BuildMode::Sanitized { sanitizer::FLAGS } else { "-O2" };
        for standard in dialect.standards {
            // Many solutions read a local file unless `ONLINE_JUDGE` is defined.
            compiler.own_flags = words(&format!("{flags} -DONLINE_JUDGE {standard}"), []);
            let probe = words("-w -E -v -x", [&dialect.name, &"-", &"-x", &"none"]);
            let arguments = compiler.arguments(probe);
            let run = build.run(&in_english, arguments.clone())?;
            if run.is_success() {
                // Among these is the compiler proper, of which `cc` is only the driver.
                let parts = run.printed.split([' ', '\n', '"']).filter(|it| it.starts_with('/'));
                // Clang names the current folder, but one precompiled header serves them all.
                let here = format!("-dir={}", env::current_dir().unwrap_or_default().display());
                let printed = run.printed.replace(&here, "");
                compiler.key =
                    tool_key(&compiler.tool, &arguments).with(printed).with_stamps(parts);
                compiler.search_path = includes::search_path(&run.printed);
                break;
            }
        }
        Ok(compiler)
    }

    fn arguments(&self, middle: Vec<OsString>) -> Vec<OsString> {
        [&self.own_flags[..], &middle, &self.user_flags].concat()
    }

    /// Runs the compiler with `arguments` between our flags and the user's.
    pub fn run(&self, arguments: Vec<OsString>) -> Result<ToolRun, Cause> {
        self.build.run(&self.tool, self.arguments(arguments))
    }

    /// Compiles and links the source, with `options` before it.
    fn link(&self, options: Vec<OsString>, is_static: bool) -> Result<ToolRun, Cause> {
        // The linker warns of the functions that would not work in a static program.
        let linking = if is_static { "-static -Wl,--fatal-warnings" } else { "" };
        let files = words(linking, [&self.build.source, &"-o", &self.build.executable()]);
        let mut arguments = self.arguments([options, files].concat());
        arguments.extend(words(self.dialect.libraries, []));
        self.build.run(&self.tool, arguments)
    }

    /// Builds the program, and lists the headers and libraries that went into it.
    fn compile(&self) -> Result<Option<Dependencies>, Cause> {
        let rule = self.build.scratch.join("source.d");
        let is_cpp = self.dialect.name == CPP.name;
        let mut header = if is_cpp { PrecompiledHeader::for_source(self)? } else { None };
        let mut is_static = self.can_link_statically()?;
        // Static linking and the precompiled header only save time. If either may have made the
        // build fail, it is tried again without that.
        let mut run = loop {
            let mut options = words("-Wl,-t -MD -MT program -MF", [&rule]);
            options.extend(header.iter().flat_map(PrecompiledHeader::options));
            let run = self.link(options, is_static)?;
            let says = |signs: &[&str]| signs.iter().any(|sign| run.printed.contains(sign));
            if run.is_success() {
                break run;
            } else if is_static && says(&["collect2", "linker command failed"]) {
                is_static = false;
            } else if header.take_if(|header| header.may_have_caused(&run.printed)).is_none() {
                break run;
            }
        };

        let (traced, messages): (Vec<_>, Vec<_>) =
            run.printed.lines().partition(|it| is_traced(it));
        let libraries = traced.into_iter().flat_map(|line| line.split(['(', ')']));
        let libraries: Vec<_> = libraries.map(PathBuf::from).filter(|it| it.is_file()).collect();
        run.printed = messages.join("\n");
        run.checked()?;

        let Some(mut dependencies) = includes::dependencies(&rule, &self.build.source, self) else {
            return Ok(None);
        };
        dependencies.read.extend(libraries);
        // A new library in one of these folders could hide one that was linked.
        dependencies.sought.extend(self.library_folders());
        if let Some(header) = header {
            header.replace_in(&mut dependencies);
        }
        Ok(Some(dependencies))
    }

    /// The folders that the user's flags name with `-L`.
    fn library_folders(&self) -> impl Iterator<Item = PathBuf> {
        let flags = self.user_flags.iter().enumerate();
        flags.filter_map(|(index, flag)| match flag.to_str()?.strip_prefix("-L")? {
            "" => self.user_flags.get(index + 1).map(PathBuf::from),
            folder => Some(folder.into()),
        })
    }

    /// A static program starts in half the time, and most judges link so too. A flag of the user's
    /// that could bear on linking rules it out.
    fn can_link_statically(&self) -> Result<bool, Cause> {
        const HARMLESS: [&str; 8] = ["-D", "-U", "-I", "-O", "-W", "-g", "-m", "-std="];
        let is_harmless = |flag: &OsString| {
            let flag = flag.to_string_lossy();
            HARMLESS.iter().any(|start| flag.starts_with(start)) && !flag.starts_with("-Wl,")
        };
        if !cfg!(target_os = "linux")
            || self.build.mode == BuildMode::Sanitized
            || !self.user_flags.iter().chain(&self.tool.prefix).all(is_harmless)
        {
            return Ok(false);
        }
        for archive in self.dialect.archives {
            let found = self.run(vec![format!("-print-file-name={archive}").into()])?;
            if !Path::new(found.printed.trim_end()).is_absolute() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether a line is one of those in which the linker's `-t` names a file that it read: `x.o`,
/// `libx.a(x.o)`, `(libx.a)x.o` or `-lx (libx.so)`. Messages have a colon, or are indented.
fn is_traced(line: &str) -> bool {
    let is_file = |part: &str| part.ends_with(".o") || Path::new(part).is_file();
    !line.contains(": ") && !line.starts_with(' ') && line.split(['(', ')']).any(is_file)
}
