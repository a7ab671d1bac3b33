//! Picks the client's jars out of a class path, so that no other code of the user's is loaded.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};

const CLIENT: &str = "kafka-clients";
const LOGGING: &str = "slf4j-api";
const CODECS: [&str; 3] = ["lz4-java", "snappy-java", "zstd-jni"];

const GET_THE_JARS: &str = "Give --classpath the directory of your application's dependencies \
    (`mvn dependency:copy-dependencies` fills target/dependency), or the libs directory of a Kafka \
    release from https://kafka.apache.org/downloads. Or fetch the two jars that are needed:
  mvn dependency:copy -DoutputDirectory=jars -Dartifact=org.apache.kafka:kafka-clients:4.4.0
  mvn dependency:copy -DoutputDirectory=jars -Dartifact=org.slf4j:slf4j-api:1.7.36
and pass --classpath jars";

/// `classpath` lists jars, directories of jars and `directory/*`, separated as in `PATH`.
pub fn list_files(classpath: &str) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for entry in env::split_paths(classpath).filter(|entry| !entry.as_os_str().is_empty()) {
        let listed = expand(&entry);
        all.extend(listed.with_context(|| format!("cannot read {}", entry.display()))?);
    }
    all.sort();
    all.dedup();
    Ok(all)
}

/// The jars of `classpath` that the client needs.
pub fn jars(classpath: &str) -> Result<Vec<PathBuf>> {
    let all = list_files(classpath)?;
    let of = |artifact| all.iter().filter(move |jar| is_jar_of(artifact, jar));
    if let [one, other, ..] = of(CLIENT).collect::<Vec<_>>()[..] {
        bail!("the class path has both {} and {}; keep one", one.display(), other.display());
    }
    let mut jars = Vec::new();
    for artifact in [CLIENT, LOGGING] {
        let jar = of(artifact).next();
        jars.push(jar.with_context(|| format!("no {artifact} jar was found. {GET_THE_JARS}"))?);
    }
    jars.extend(CODECS.iter().filter_map(|codec| of(codec).next()));
    Ok(jars.into_iter().cloned().collect())
}

fn expand(entry: &Path) -> std::io::Result<Vec<PathBuf>> {
    let path = if entry.ends_with("*") { entry.with_file_name(".") } else { entry.to_owned() };
    if fs::metadata(&path)?.is_dir() {
        fs::read_dir(path)?.map(|file| std::path::absolute(file?.path())).collect()
    } else {
        Ok(vec![std::path::absolute(path)?])
    }
}

fn is_jar_of(artifact: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let without_code = ["-sources.jar", "-javadoc.jar", "-test.jar", "-test-fixtures.jar"];
    name.starts_with(artifact)
        && name.ends_with(".jar")
        && !without_code.iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn directory_with(names: &[&str]) -> tempfile::TempDir {
        let directory = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| fs::write(directory.path().join(name), "").unwrap());
        directory
    }

    #[test]
    fn only_the_clients_own_jars_are_kept() {
        let wanted = ["kafka-clients-3.9.0.jar", "slf4j-api-2.0.9.jar", "zstd-jni-1.5.jar"];
        let others = ["orders.jar", "kafka-clients-3.9.0-sources.jar", "logback-classic-1.5.jar"];
        let directory = directory_with(&[wanted, others].concat());
        let expected = wanted.map(|name| directory.path().join(name));
        let listed = env::join_paths(&expected).unwrap().into_string().unwrap();
        let path = directory.path().display();
        for classpath in [format!("{path}"), format!("{path}/*"), format!("{listed}:{path}")] {
            assert_eq!(jars(&classpath).unwrap(), expected);
        }
    }

    #[test]
    fn a_missing_or_doubled_jar_is_named() {
        for (names, message) in [
            (&["slf4j-api-2.jar"][..], "no kafka-clients jar"),
            (&["kafka-clients-4.jar"], "org.slf4j:slf4j-api"),
            (&["kafka-clients-3.jar", "kafka-clients-4.jar"], "keep one"),
        ] {
            let error = jars(directory_with(names).path().to_str().unwrap()).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        }
    }
}
