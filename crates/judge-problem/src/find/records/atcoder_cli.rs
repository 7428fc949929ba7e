//! atcoder-cli's `contest.acc.json`, which lies above the folders of a contest's tasks.

use super::Record;
use crate::find::files::{Files, folder_of, nearest_file, stem_of};
use crate::find::solution::Solution;
use anyhow::{Result, ensure};
use serde_json::Value;

pub(super) fn record(solution: &Solution, files: &Files) -> Result<Option<Record>> {
    let file = solution.main_file;
    let Some(path) = nearest_file(folder_of(file), "contest.acc.json") else { return Ok(None) };
    let (document, contest_dir) = (files.document(&path)?, folder_of(&path));
    let tasks = document["tasks"].as_array();
    ensure!(tasks.is_some(), "{} has no list of `tasks`", crate::short_path(&path));
    let tasks = || tasks.into_iter().flatten();

    let folder_of_task = |task: &Value| Some(contest_dir.join(task["directory"]["path"].as_str()?));
    let around = tasks().filter_map(|task| Some((task, folder_of_task(task)?)));
    let around =
        around.filter(|(_, folder)| folder != contest_dir).find(|(_, it)| file.starts_with(it));
    let is_named_for = |task: &&Value| {
        let mut names = [&task["label"], &task["id"]].into_iter().filter_map(Value::as_str);
        names.any(|name| name.eq_ignore_ascii_case(&stem_of(file)))
    };
    let task = around.as_ref().map(|(task, _)| *task).or_else(|| tasks().find(is_named_for));
    let mut record = Record {
        tool: "atcoder-cli",
        link: task.and_then(|task| task["url"].as_str()).map(String::from),
        site: document["contest"]["url"].as_str().map(String::from),
        ..Record::default()
    };
    if let Some((task, folder)) = around {
        let directory = &task["directory"];
        let is_submitted = directory["submit"].as_str().is_some_and(|it| folder.join(it) == file);
        if is_submitted || files.is_alone(file)? {
            let cases_dir = folder.join(directory["testdir"].as_str().unwrap_or("tests"));
            if cases_dir.is_dir() {
                record.cases = files.listing(&cases_dir)?.cases();
            }
            record.paths.push(cases_dir);
        }
    }
    record.paths.push(path);
    Ok(Some(record))
}
