//! Builds the adapters that are embedded in this program, with the user's toolchain, into a cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};

use super::{Adapter, Launcher};
use crate::catalogue::{ClientExpectations, ClientName};

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/adapters");

/// The number of lines of a failed build's output that are shown.
const MAX_OUTPUT_LINES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Toolchain {
    Go,
    Node,
    Python,
}

/// An adapter in `adapters/`.
pub struct BundledAdapter {
    client: ClientName,
    toolchain: Toolchain,
    /// The library's name in its package registry.
    package: &'static str,
}

const BUNDLED_ADAPTERS: [BundledAdapter; 6] = {
    const fn bundle(
        client: ClientName,
        toolchain: Toolchain,
        package: &'static str,
    ) -> BundledAdapter {
        BundledAdapter { client, toolchain, package }
    }
    [
        bundle(ClientName::KafkaGo, Toolchain::Go, "github.com/segmentio/kafka-go"),
        bundle(ClientName::Sarama, Toolchain::Go, "github.com/IBM/sarama"),
        bundle(ClientName::FranzGo, Toolchain::Go, "github.com/twmb/franz-go"),
        bundle(ClientName::Kafkajs, Toolchain::Node, "kafkajs"),
        bundle(ClientName::KafkaPython, Toolchain::Python, "kafka-python"),
        bundle(ClientName::Aiokafka, Toolchain::Python, "aiokafka"),
    ]
};

pub fn find_bundled_adapter(client: ClientName) -> Option<&'static BundledAdapter> {
    BUNDLED_ADAPTERS.iter().find(|adapter| adapter.client == client)
}

impl Toolchain {
    /// Returns its directory under `adapters/shared`.
    fn get_shared_directory(self) -> &'static str {
        match self {
            Self::Go => "shared/go",
            Self::Node => "shared/node",
            Self::Python => "shared/python",
        }
    }

    fn describe_installation(self) -> &'static str {
        match self {
            Self::Go => "Go on PATH. Install it from https://go.dev/dl, or with `brew install go`",
            Self::Node => {
                "Node.js 18 or later and npm on PATH. Install them from https://nodejs.org, or \
                 with `apt install nodejs npm` or `brew install node`"
            }
            Self::Python => {
                "Python 3.10 or later on PATH as python3, with pip. Install it from \
                 https://www.python.org/downloads, or with `apt install python3 python3-pip` or \
                 `brew install python`"
            }
        }
    }
}

impl BundledAdapter {
    fn load_expectations(&self, is_pinned_version: bool) -> Result<ClientExpectations> {
        let path = format!("{}/expectations.toml", self.client.get_name());
        let text = SOURCES.get_file(&path).and_then(|file| file.contents_utf8());
        let text = text.with_context(|| format!("adapters/{path} is missing"))?;
        Ok(ClientExpectations::parse(&format!("adapters/{path}"), text, is_pinned_version)?)
    }

    /// Launches the adapter, after building it for `version` of its library unless it is cached.
    /// The default is the version that its manifest pins.
    pub fn launch(&self, version: Option<&str>) -> Result<Adapter> {
        let name = self.client.get_name();
        let version = version.map(validate_version).transpose()?;
        let (interpreter, interpreter_version) = self.find_interpreter()?.unzip();
        let mut hasher = DefaultHasher::new();
        interpreter_version.hash(&mut hasher);
        self.list_sources().for_each(|file| (file.path(), file.contents()).hash(&mut hasher));
        let cache = find_cache_directory()?;
        let root =
            cache.join(format!("{name}-{}-{:016x}", version.unwrap_or("pinned"), hasher.finish()));
        if !root.is_dir() {
            eprintln!("Building the {name} adapter in {}", root.display());
            let staging = fs::create_dir_all(&cache)
                .and_then(|()| tempfile::Builder::new().prefix(".build-").tempdir_in(&cache))
                .with_context(|| {
                    format!("cannot write to {}; set ACKAUDIT_CACHE", cache.display())
                })?;
            self.extract_sources(staging.path())?;
            self.build(&staging.path().join(name), interpreter.as_deref(), version)?;
            // This fails if a concurrent run has finished the same build, which is then used.
            let renamed = fs::rename(staging.path(), &root);
            renamed.or_else(|error| if root.is_dir() { Ok(()) } else { Err(error) })?;
        }
        let mut adapter = Adapter::launch(self.client, self.create_launcher(&root, interpreter))
            .with_context(|| format!("cannot start the {name} adapter in {}", root.display()))?;
        adapter.expectations = self.load_expectations(version.is_none())?;
        Ok(adapter)
    }

    fn list_sources(&self) -> impl Iterator<Item = &'static include_dir::File<'static>> {
        let names = [self.client.get_name(), self.toolchain.get_shared_directory()];
        let files = names.into_iter().filter_map(|name| SOURCES.get_dir(name)).flat_map(Dir::files);
        files.filter(|file| !file.path().ends_with("expectations.toml"))
    }

    fn extract_sources(&self, root: &Path) -> Result<()> {
        for file in self.list_sources() {
            let path = root.join(file.path());
            fs::create_dir_all(path.parent().unwrap_or(root))
                .and_then(|()| fs::write(&path, file.contents()))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    /// Returns the interpreter's path and version. The path bypasses a version manager's shim,
    /// which would slow the start of every process.
    fn find_interpreter(&self) -> Result<Option<(PathBuf, String)>> {
        let (program, arguments) = match self.toolchain {
            Toolchain::Go => return Ok(None),
            Toolchain::Node => ("node", ["-p", "process.execPath + '\\n' + process.version"]),
            Toolchain::Python => {
                ("python3", ["-c", "import sys, pip; print(sys.executable); print(sys.version)"])
            }
        };
        let output = self.run_tool(Command::new(program).args(arguments));
        let output = output.map_err(|_| self.describe_missing_toolchain(program))?;
        let (path, version) =
            output.split_once('\n').ok_or_else(|| self.describe_missing_toolchain(program))?;
        Ok(Some((path.into(), version.to_owned())))
    }

    fn build(
        &self,
        directory: &Path,
        interpreter: Option<&Path>,
        version: Option<&str>,
    ) -> Result<()> {
        let run = |program: &Path, words: &str, last: Option<String>| {
            let mut command = Command::new(program);
            command.args(words.split(' ')).args(last).current_dir(directory);
            // Go needs no C compiler for these libraries, and must ignore an enclosing workspace.
            self.run_tool(command.env("CGO_ENABLED", "0").env("GOWORK", "off")).map(drop)
        };
        let requirement = |separator| version.map(|it| format!("{}{separator}{it}", self.package));
        match self.toolchain {
            Toolchain::Go => {
                if version.is_some() {
                    run("go".as_ref(), "get", requirement("@v"))?;
                }
                run("go".as_ref(), "build -mod=mod -buildvcs=false -trimpath -o adapter .", None)
            }
            Toolchain::Node => {
                let verb = if version.is_some() { "install" } else { "ci" };
                let words = format!("{verb} --omit=dev --ignore-scripts --no-audit --no-fund");
                run("npm".as_ref(), &words, requirement("@"))
            }
            Toolchain::Python => run(
                interpreter.expect("Python has an interpreter"),
                "-m pip install --quiet --disable-pip-version-check --target packages",
                requirement("==").or(Some("--requirement=requirements.txt".to_owned())),
            ),
        }
    }

    /// Runs `command`, and returns its standard output.
    fn run_tool(&self, command: &mut Command) -> Result<String> {
        let program = command.get_program().to_string_lossy().into_owned();
        let output = command.stdin(Stdio::null()).output();
        let output = output.map_err(|_| self.describe_missing_toolchain(&program))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = stderr.lines().collect();
        ensure!(
            output.status.success(),
            "cannot build the {} adapter: {program} ended with {}\n{}",
            self.client.get_name(),
            output.status,
            lines[lines.len().saturating_sub(MAX_OUTPUT_LINES)..].join("\n")
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn describe_missing_toolchain(&self, program: &str) -> anyhow::Error {
        let (name, installation) = (self.client.get_name(), self.toolchain.describe_installation());
        anyhow!("cannot run {program}. --client {name} needs {installation}")
    }

    fn create_launcher(&self, root: &Path, interpreter: Option<PathBuf>) -> Launcher {
        let (directory, toolchain) = (root.join(self.client.get_name()), self.toolchain);
        let shared_directory = root.join(toolchain.get_shared_directory());
        let program = interpreter.unwrap_or_else(|| directory.join("adapter"));
        let python_script = format!("{}_adapter.py", self.client.get_name().replace('-', "_"));
        Box::new(move || {
            let mut command = Command::new(&program);
            command.current_dir(&directory);
            match toolchain {
                Toolchain::Go => &mut command,
                Toolchain::Node => command.arg("adapter.js"),
                // `-S` keeps the user's own copy of the library off the module path.
                Toolchain::Python => command.args(["-S", &python_script]).env(
                    "PYTHONPATH",
                    env::join_paths([Path::new("packages"), &shared_directory]).unwrap_or_default(),
                ),
            };
            command
        })
    }
}

/// Returns `version` without a leading `v`. It becomes part of a path and of a package specifier.
fn validate_version(version: &str) -> Result<&str> {
    let number = version.strip_prefix('v').unwrap_or(version);
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || ".-+".contains(character);
    ensure!(
        number.starts_with(|first: char| first.is_ascii_digit()) && number.chars().all(is_allowed),
        "--client-version {version:?} is not a release number, such as 2.2.4"
    );
    Ok(number)
}

fn find_cache_directory() -> Result<PathBuf> {
    let get_path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = get_path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let root = get_path("ACKAUDIT_CACHE").or(user_cache.map(|cache| cache.join("ackaudit")));
    let root = root.context("there is no home directory for the cache; set ACKAUDIT_CACHE")?;
    Ok(std::path::absolute(root)?.join("adapters"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expectations_of_every_bundled_adapter_parse() {
        for adapter in &BUNDLED_ADAPTERS {
            adapter.load_expectations(true).unwrap();
        }
    }

    #[test]
    fn a_version_cannot_be_a_path_a_url_or_an_option() {
        assert_eq!(validate_version("v1.62.0").unwrap(), "1.62.0");
        assert_eq!(validate_version("2.3.0-beta.3").unwrap(), "2.3.0-beta.3");
        for version in ["", "latest", "1/../..", "--index-url=x", "1.0 other", "file:x"] {
            assert!(validate_version(version).is_err(), "{version}");
        }
    }
}
