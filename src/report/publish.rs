//! Puts a report in a directory whole or not at all, and leaves other people's files alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

/// Lists the files that the last report wrote, one a line.
const INVENTORY: &str = ".ackaudit-files";

/// Contents by relative path.
pub type Files = BTreeMap<String, String>;

/// Replaces the report in `out` with `files`.
pub fn publish(out: &Path, files: &Files) -> Result<()> {
    let old = read_inventory(out)?;
    let all: BTreeSet<&str> = old.iter().chain(files.keys()).map(String::as_str).collect();
    for name in &all {
        check_ownership(out, name, old.contains(*name))?;
    }
    replace(out, files, &all).with_context(|| format!("cannot write to {}", out.display()))
}

/// Reads the files of the report in `out`.
pub fn read_published(out: &Path) -> Result<Files> {
    let read = |name: String| {
        check_ownership(out, &name, true)?;
        let path = out.join(&name);
        let content =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok((name, content))
    };
    read_inventory(out)?.into_iter().map(read).collect()
}

fn read_inventory(out: &Path) -> Result<BTreeSet<String>> {
    let path = out.join(INVENTORY);
    let text = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    for (index, name) in text.lines().enumerate() {
        let mut parts = Path::new(name).components();
        ensure!(
            !name.is_empty() && parts.all(|part| matches!(part, Component::Normal(_))),
            "{}, line {}: {name:?} is not a file of the report",
            path.display(),
            index + 1
        );
    }
    Ok(text.lines().map(str::to_owned).collect())
}

/// Fails if writing or removing `name` would touch something that no report wrote.
fn check_ownership(out: &Path, name: &str, ours: bool) -> Result<()> {
    for (depth, part) in Path::new(name).ancestors().enumerate() {
        let path = out.join(part);
        let Ok(found) = path.symlink_metadata() else { continue };
        let fine = match depth {
            0 => ours && found.is_file(),
            _ => found.is_dir() || part.as_os_str().is_empty(),
        };
        if !fine {
            bail!(
                "{} was not written by ackaudit, so it will not be replaced: move it, or choose \
                 another --out",
                path.display()
            );
        }
    }
    Ok(())
}

/// Writes everything aside first, so that only renames remain, and undoes those if one fails.
fn replace(out: &Path, files: &Files, all: &BTreeSet<&str>) -> io::Result<()> {
    fs::create_dir_all(out)?;
    let stage = tempfile::Builder::new().prefix(".ackaudit-").tempdir_in(out)?;
    let mut renames = Vec::new();
    let mut plan = |name: &str, content: Option<&str>, replaces: bool| -> io::Result<()> {
        let (path, step) = (out.join(name), renames.len());
        if replaces {
            renames.push((path.clone(), stage.path().join(format!("old-{step}"))));
        }
        if let Some(content) = content {
            let staged = stage.path().join(format!("new-{step}"));
            fs::write(&staged, content)?;
            fs::create_dir_all(path.parent().unwrap_or(out))?;
            renames.push((staged, path));
        }
        Ok(())
    };
    // Until the last rename the inventory lists both reports, in case the process is killed.
    plan(INVENTORY, Some(&lines(all.iter().copied())), out.join(INVENTORY).exists())?;
    for name in all {
        plan(name, files.get(*name).map(String::as_str), out.join(name).exists())?;
    }
    plan(INVENTORY, Some(&lines(files.keys().map(String::as_str))), true)?;
    if let Err((error, restored)) = rename_all(&renames) {
        if restored {
            return Err(error);
        }
        let kept = stage.keep();
        return Err(io::Error::other(format!("{error}; the old files are in {}", kept.display())));
    }
    for stale in all.iter().filter(|name| !files.contains_key(**name)) {
        for directory in Path::new(stale).ancestors().skip(1) {
            // This fails, as it should, on a directory that still holds something.
            let _ = fs::remove_dir(out.join(directory));
        }
    }
    Ok(())
}

/// On failure, also says whether every rename before it was undone.
fn rename_all(renames: &[(PathBuf, PathBuf)]) -> Result<(), (io::Error, bool)> {
    for (done, (from, to)) in renames.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            let undone =
                renames[..done].iter().rev().all(|(from, to)| fs::rename(to, from).is_ok());
            return Err((error, undone));
        }
    }
    Ok(())
}

fn lines<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.flat_map(|name| [name, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(entries: &[(&str, &str)]) -> Files {
        entries.iter().map(|(name, content)| ((*name).into(), (*content).into())).collect()
    }

    fn read(out: &Path, name: &str) -> String {
        fs::read_to_string(out.join(name)).unwrap()
    }

    #[test]
    fn a_new_report_removes_the_old_one_and_nothing_else() {
        let out = tempfile::tempdir().unwrap();
        let out = out.path();
        publish(out, &files(&[("a", "1"), ("x/b", "1"), ("y/z/c", "1")])).unwrap();
        fs::write(out.join("x/mine"), "kept").unwrap();
        publish(out, &files(&[("a", "2")])).unwrap();
        assert_eq!((read(out, "a"), read(out, "x/mine")), ("2".into(), "kept".into()));
        assert!(!out.join("x/b").exists() && !out.join("y").exists());
        assert_eq!(read(out, INVENTORY), "a\n");
        assert_eq!(fs::read_dir(out).unwrap().count(), 3);
    }

    #[test]
    fn a_file_that_no_report_wrote_stops_everything() {
        let out = tempfile::tempdir().unwrap();
        let out = out.path();
        publish(out, &files(&[("a", "1")])).unwrap();
        fs::write(out.join("b"), "mine").unwrap();
        let error = publish(out, &files(&[("a", "2"), ("b", "2")])).unwrap_err();
        assert!(error.to_string().contains("not written by ackaudit"));
        assert_eq!((read(out, "a"), read(out, "b")), ("1".into(), "mine".into()));
    }

    #[test]
    fn neither_the_inventory_nor_a_link_leads_outside() {
        let root = tempfile::tempdir().unwrap();
        let out = root.path().join("out");
        fs::create_dir(&out).unwrap();
        fs::write(root.path().join("mine"), "kept").unwrap();
        std::os::unix::fs::symlink(root.path(), out.join("link")).unwrap();
        for name in ["../mine", "link/mine"] {
            fs::write(out.join(INVENTORY), name).unwrap();
            assert!(publish(&out, &files(&[("a", "1")])).is_err());
            assert_eq!(read(root.path(), "mine"), "kept");
        }
    }

    #[test]
    fn a_failure_part_way_restores_the_old_report() {
        let out = tempfile::tempdir().unwrap();
        let out = out.path();
        publish(out, &files(&[("a", "1")])).unwrap();
        // The second cannot be renamed into place, since the third makes it a directory.
        assert!(publish(out, &files(&[("a", "2"), ("b", "2"), ("b/c", "2")])).is_err());
        assert_eq!((read(out, "a"), read(out, INVENTORY)), ("1".into(), "a\n".into()));
    }
}
