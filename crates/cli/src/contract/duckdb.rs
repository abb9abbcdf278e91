//! Runs quality SQL in the DuckDB library, which is found when it is first needed.
//!
//! Linking it would mean compiling or downloading a large C++ library for everyone, SQL or not.
#![allow(unsafe_code, reason = "DuckDB is called through its C API")]

use std::env::{self, consts};
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{ptr, thread};

use libloading::Library;
use xmlproof::contract::{SqlAnswer, SqlAnswers, SqlJob};
use xmlproof::diagnostics::limits;

/// Names the library, or its folder.
const SETTING: &str = "XMLPROOF_DUCKDB";
/// The first release with the `query` function and the notation for nested values that jobs use.
const OLDEST: (u32, u32) = (1, 3);

pub fn run(job: &SqlJob) -> SqlAnswers {
    let library = find_library()?;
    let database = Database::open(&library).map_err(|why| format!("DuckDB cannot be started: {why}"))?;
    job.optional.iter().for_each(|setting| _ = database.ask(setting));
    job.setup.iter().try_for_each(|statement| database.ask(statement).map(drop))?;
    let (mut answers, limit) = (Vec::<SqlAnswer>::new(), Duration::from_secs(limits::SQL_RULE_SECONDS));
    for (position, query) in job.queries.iter().enumerate() {
        let follows_zero = matches!(answers.last(), Some(Ok(Some(count))) if count == "0");
        let is_needless = follows_zero && job.skippable.contains(&position);
        answers.push(if is_needless { Ok(None) } else { database.ask_within(limit, query) });
    }
    Ok(answers)
}

fn find_library() -> Result<Library, String> {
    let name = format!("{}duckdb{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let set = env::var_os(SETTING).filter(|path| !path.is_empty()).map(PathBuf::from);
    let beside = || Some(env::current_exe().ok()?.with_file_name(&name)).filter(|path| path.exists());
    let path = set.map(|path| if path.is_dir() { path.join(&name) } else { path }).or_else(beside);
    // SAFETY: loading a library runs its initialisers. This one is named by the user or installed beside the command.
    let loaded = unsafe { Library::new(path.as_ref().map_or(name.as_ref(), |path| path.as_os_str())) };
    loaded.map_err(|error| {
        let cause = std::error::Error::source(&error)
            .filter(|_| path.is_some())
            .map(|cause| format!(" ({cause})"))
            .unwrap_or_default();
        format!(
            "SQL needs the DuckDB library, which could not be loaded{cause}. Download {name} 1.4 from \
             https://duckdb.org/install and put it beside xmlproof, or set {SETTING} to its path."
        )
    })
}

/// A `duckdb_database` or a `duckdb_connection`.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Handle(*mut c_void);

// SAFETY: the only use from a second thread is `duckdb_interrupt`, which exists to be called from one.
unsafe impl Sync for Handle {}

/// Room for a `duckdb_result`: three counts and three pointers, all for DuckDB alone to read.
#[derive(Default)]
#[repr(C)]
struct RawResult([u64; 6]);

/// An in-memory database with one connection. The signatures are those of `duckdb.h`.
struct Database<'library> {
    handle: Handle,
    connection: Handle,
    query: unsafe extern "C" fn(Handle, *const c_char, *mut RawResult) -> u32,
    result_error: unsafe extern "C" fn(*mut RawResult) -> *const c_char,
    value_varchar: unsafe extern "C" fn(*mut RawResult, u64, u64) -> *mut c_char,
    destroy_result: unsafe extern "C" fn(*mut RawResult),
    free: unsafe extern "C" fn(*mut c_void),
    interrupt: unsafe extern "C" fn(Handle),
    disconnect: unsafe extern "C" fn(*mut Handle),
    close: unsafe extern "C" fn(*mut Handle),
    /// The functions above live as long as this does.
    _library: &'library Library,
}

/// The function `name` of `library`.
///
/// # Safety
/// `F` must be its signature, and it must not outlive `library`.
unsafe fn function<F: Copy>(library: &Library, name: &str) -> Result<F, String> {
    // SAFETY: as the caller promises.
    unsafe { library.get::<F>(name) }.map(|symbol| *symbol).map_err(|_| format!("the library has no function {name}"))
}

/// # Safety
/// `text` must be null, or point to a string that ends with a zero.
unsafe fn copy_text(text: *const c_char) -> Option<String> {
    // SAFETY: as the caller promises.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

impl<'library> Database<'library> {
    fn open(library: &'library Library) -> Result<Self, String> {
        // SAFETY: each signature is that of `duckdb.h`, and `Self` borrows the library. A null path opens a database
        // in memory, and `disconnect` and `close` accept the null handles that a failure leaves.
        unsafe {
            let version =
                copy_text(function::<unsafe extern "C" fn() -> *const c_char>(library, "duckdb_library_version")?())
                    .unwrap_or_default();
            let mut numbers = version.trim_start_matches('v').split('.').map(|number| number.parse().unwrap_or(0));
            if numbers.next().zip(numbers.next()) < Some(OLDEST) {
                return Err(format!("its version is {version}, and {}.{} or later is needed", OLDEST.0, OLDEST.1));
            }
            let open = function::<unsafe extern "C" fn(*const c_char, *mut Handle) -> u32>(library, "duckdb_open")?;
            let connect = function::<unsafe extern "C" fn(Handle, *mut Handle) -> u32>(library, "duckdb_connect")?;
            let mut database = Self {
                handle: Handle(ptr::null_mut()),
                connection: Handle(ptr::null_mut()),
                query: function(library, "duckdb_query")?,
                result_error: function(library, "duckdb_result_error")?,
                value_varchar: function(library, "duckdb_value_varchar")?,
                destroy_result: function(library, "duckdb_destroy_result")?,
                free: function(library, "duckdb_free")?,
                interrupt: function(library, "duckdb_interrupt")?,
                disconnect: function(library, "duckdb_disconnect")?,
                close: function(library, "duckdb_close")?,
                _library: library,
            };
            let is_open =
                open(ptr::null(), &mut database.handle) == 0 && connect(database.handle, &mut database.connection) == 0;
            if is_open { Ok(database) } else { Err("it cannot open a database in memory".into()) }
        }
    }

    /// Runs one statement, and gives the first value of its result.
    fn ask(&self, sql: &str) -> SqlAnswer {
        let sql = CString::new(sql).map_err(|_| "a name in the contract holds a zero character")?;
        let mut result = RawResult::default();
        // SAFETY: the connection is open, and `result` is filled before it is read and destroyed once. A value that
        // does not exist is a null pointer, and any other is ours to free.
        unsafe {
            let answer = if (self.query)(self.connection, sql.as_ptr(), &mut result) == 0 {
                let value = (self.value_varchar)(&mut result, 0, 0);
                let text = copy_text(value);
                (self.free)(value.cast());
                Ok(text)
            } else {
                Err(copy_text((self.result_error)(&mut result)).unwrap_or_default())
            };
            (self.destroy_result)(&mut result);
            answer
        }
    }

    fn ask_within(&self, limit: Duration, sql: &str) -> SqlAnswer {
        let (running, ended) = mpsc::channel::<()>();
        let (interrupt, connection) = (self.interrupt, &self.connection);
        thread::scope(|scope| {
            let watchdog = scope.spawn(move || {
                let is_late = ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
                // SAFETY: the scope ends this thread before the connection is closed.
                is_late.then(|| unsafe { interrupt(*connection) })
            });
            let answer = self.ask(sql);
            drop(running);
            match watchdog.join() {
                Ok(None) => answer,
                _ => Err(format!("the query ran longer than the limit of {} seconds", limit.as_secs())),
            }
        })
    }
}

impl Drop for Database<'_> {
    fn drop(&mut self) {
        // SAFETY: nothing uses the handles after this.
        unsafe {
            (self.disconnect)(&mut self.connection);
            (self.close)(&mut self.handle);
        }
    }
}
