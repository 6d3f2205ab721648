//! S3, as the state store and as the place where films are.

use crate::SdkConfig;
use async_trait::async_trait;
use aws_config::timeout::TimeoutConfig;
use aws_sdk_s3::config::http::HttpResponse;
use aws_sdk_s3::error::{DisplayErrorContext, ProvideErrorMetadata, SdkError};
use aws_sdk_s3::operation::get_object::GetObjectOutput;
use aws_sdk_s3::operation::put_object::builders::PutObjectFluentBuilder;
use aws_sdk_s3::presigning::PresigningConfig;
use aws_sdk_s3::primitives::ByteStream;
use aws_sdk_s3::{Client, config};
use bytes::Bytes;
use frameaudit_core::file_names::split;
use frameaudit_core::time::Time;
use frameaudit_engine::service::{Films, Listed};
use frameaudit_engine::store::{Object, Store, StoreError};
use std::path::Path;
use std::time::Duration;
use tokio::io::AsyncWriteExt;

const LINK_LIFE: Duration = Duration::from_secs(3600);
/// S3 answers 409 to a conditional write that met another, and the SDK does not retry it.
const CONFLICT_RETRIES: u32 = 5;
/// The most that S3 lists at once.
const PAGE: usize = 1000;

#[derive(Clone)]
pub struct Bucket {
    client: Client,
    name: String,
}

pub(super) fn client(config: &SdkConfig) -> Client {
    // An emulator or a proxy has no host name for each bucket.
    Client::from_conf(config::Builder::from(config).force_path_style(config.endpoint_url().is_some()).build())
}

fn status<E>(error: &SdkError<E, HttpResponse>) -> u16 {
    error.raw_response().map_or(0, |response| response.status().as_u16())
}

fn content_type(key: &str) -> &'static str {
    match split(key).1.to_ascii_lowercase().as_str() {
        "json" => "application/json",
        "jpg" => "image/jpeg",
        "html" => "text/html; charset=utf-8",
        "csv" => "text/csv; charset=utf-8",
        "mp4" => "video/mp4",
        "webm" => "video/webm",
        _ => "application/octet-stream",
    }
}

impl Bucket {
    pub(super) fn new(client: &Client, name: String) -> Bucket {
        Bucket { client: client.clone(), name }
    }

    pub fn named(config: &SdkConfig, name: &str) -> Bucket {
        Bucket::new(&client(config), name.to_owned())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn error(&self, key: &str, cause: impl ToString) -> StoreError {
        StoreError::new(&format!("s3://{}/{key}", self.name), cause)
    }

    fn failure<E: ProvideErrorMetadata + std::error::Error + 'static>(
        &self,
        key: &str,
        error: &SdkError<E, HttpResponse>,
    ) -> StoreError {
        match error.code() {
            Some(code) => self.error(key, format!("{code}: {}", error.message().unwrap_or_default())),
            None => self.error(key, DisplayErrorContext(error)),
        }
    }

    /// `None` if the object is absent or has another tag. A 403 is never taken for absence.
    async fn open(&self, key: &str, tag: Option<&str>) -> Result<Option<GetObjectOutput>, StoreError> {
        match self.client.get_object().bucket(&self.name).key(key).set_if_match(tag.map(str::to_owned)).send().await {
            Ok(object) => Ok(Some(object)),
            Err(error) if error.code() == Some("NoSuchKey") || status(&error) == 412 => Ok(None),
            Err(error) if error.code() == Some("InvalidObjectState") => Err(StoreError::archived(key)),
            Err(error) => Err(self.failure(key, &error)),
        }
    }

    async fn fetch(&self, key: &str, tag: Option<&str>) -> Result<Option<Object>, StoreError> {
        let Some(object) = self.open(key, tag).await? else { return Ok(None) };
        let bytes = object.body.collect().await.map_err(|error| self.error(key, error))?.into_bytes();
        Ok(Some(Object { bytes, tag: object.e_tag.unwrap_or_default() }))
    }

    /// Says whether the object was there, with `tag` if one is given. `path` appears whole or not at all.
    pub async fn download(&self, key: &str, tag: Option<&str>, path: &Path) -> Result<bool, StoreError> {
        let Some(mut object) = self.open(key, tag).await? else { return Ok(false) };
        let partial = path.with_added_extension("part");
        let write = async {
            tokio::fs::create_dir_all(path.parent().unwrap_or(path)).await?;
            let mut file = tokio::io::BufWriter::with_capacity(1 << 20, tokio::fs::File::create(&partial).await?);
            while let Some(chunk) = object.body.try_next().await? {
                file.write_all(&chunk).await?;
            }
            file.flush().await?;
            tokio::fs::rename(&partial, path).await
        };
        write.await.map(|()| true).map_err(|error| self.error(key, error))
    }

    pub async fn upload(&self, path: &Path, key: &str) -> Result<(), StoreError> {
        let body =
            ByteStream::from_path(path).await.map_err(|error| StoreError::new(&path.display().to_string(), error))?;
        // The usual limit on waiting for a reply would count the time that sending takes.
        let patient =
            config::Builder::default().timeout_config(TimeoutConfig::builder().disable_read_timeout().build());
        let request = self.put(key).body(body).customize().config_override(patient);
        request.send().await.map(drop).map_err(|error| self.failure(key, &error))
    }

    pub(super) async fn link(&self, key: &str) -> Result<String, StoreError> {
        let life = PresigningConfig::expires_in(LINK_LIFE).map_err(|error| self.error(key, error))?;
        let signed = self.client.get_object().bucket(&self.name).key(key).presigned(life).await;
        Ok(signed.map_err(|error| self.failure(key, &error))?.uri().to_owned())
    }

    fn put(&self, key: &str) -> PutObjectFluentBuilder {
        self.client.put_object().bucket(&self.name).key(key).content_type(content_type(key))
    }

    /// At most `most` objects, and whether there are more.
    async fn objects(&self, prefix: &str, after: &str, most: usize) -> Result<(Vec<Listed>, bool), StoreError> {
        let after = Some(after.to_owned()).filter(|after| !after.is_empty());
        let request = self.client.list_objects_v2().bucket(&self.name).prefix(prefix).set_start_after(after);
        let request = request.max_keys(most.min(PAGE) as i32);
        let mut token = None;
        loop {
            let page = request
                .clone()
                .set_continuation_token(token)
                .send()
                .await
                .map_err(|error| self.failure(prefix, &error))?;
            let listed = page.contents().iter().map(|object| Listed {
                key: object.key().unwrap_or_default().to_owned(),
                tag: object.e_tag().unwrap_or_default().to_owned(),
                bytes: object.size().unwrap_or_default().unsigned_abs(),
                modified: Time::from_millis(
                    object.last_modified().and_then(|time| time.to_millis().ok()).unwrap_or_default(),
                ),
            });
            let listed: Vec<Listed> = listed.collect();
            token = page.next_continuation_token;
            // A page may be empty and still not the last.
            if !listed.is_empty() || token.is_none() {
                return Ok((listed, token.is_some()));
            }
        }
    }

    async fn put_if(&self, key: &str, bytes: Bytes, tag: Option<&str>) -> Result<bool, StoreError> {
        let mut conflicts = 0;
        loop {
            let request = self.put(key).body(bytes.clone().into());
            let request = if let Some(tag) = tag { request.if_match(tag) } else { request.if_none_match("*") };
            match request.send().await {
                Ok(_) => return Ok(true),
                Err(error) if status(&error) == 412 || error.code() == Some("NoSuchKey") => return Ok(false),
                Err(error) if status(&error) == 409 && conflicts < CONFLICT_RETRIES => conflicts += 1,
                Err(error) => return Err(self.failure(key, &error)),
            }
            tokio::time::sleep(Duration::from_millis(20 << conflicts)).await;
        }
    }
}

#[async_trait]
impl Store for Bucket {
    async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        self.fetch(key, None).await
    }

    async fn create(&self, key: &str, bytes: Bytes) -> Result<bool, StoreError> {
        self.put_if(key, bytes, None).await
    }

    async fn replace(&self, key: &str, bytes: Bytes, tag: &str) -> Result<bool, StoreError> {
        self.put_if(key, bytes, Some(tag)).await
    }

    async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        Ok(self.all(folder).await?.into_iter().map(|object| object.key).collect())
    }

    async fn list_from(&self, prefix: &str, after: &str, most: usize) -> Result<Vec<String>, StoreError> {
        let mut keys: Vec<String> = Vec::new();
        loop {
            let after = keys.last().map_or(after, String::as_str);
            let (objects, has_more) = self.objects(prefix, after, most - keys.len()).await?;
            keys.extend(objects.into_iter().map(|object| object.key));
            if !has_more || keys.len() >= most {
                return Ok(keys);
            }
        }
    }

    async fn delete(&self, key: &str) -> Result<(), StoreError> {
        let request = self.client.delete_object().bucket(&self.name).key(key);
        request.send().await.map(drop).map_err(|error| self.failure(key, &error))
    }
}

#[async_trait]
impl Films for Bucket {
    async fn page(&self, prefix: &str, after: &str) -> Result<(Vec<Listed>, bool), StoreError> {
        self.objects(prefix, after, PAGE).await
    }

    async fn read(&self, object: &Listed) -> Result<Option<Bytes>, StoreError> {
        Ok(self.fetch(&object.key, Some(&object.tag)).await?.map(|object| object.bytes))
    }
}
