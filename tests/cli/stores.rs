//! The store contract, on the stores that need no server.

use frameaudit_engine::store::{FileStore, MemoryStore, Store};
use frameaudit_engine::unnamed_store::UnnamedStore;
use frameaudit_tests::store_contract;

#[tokio::test]
async fn memory_keeps_the_contract() {
    store_contract::check(&MemoryStore::default()).await;
}

#[tokio::test]
async fn a_file_with_no_name_keeps_the_contract() {
    store_contract::check(&UnnamedStore::new().unwrap()).await;
}

#[tokio::test]
async fn a_folder_keeps_the_contract_and_its_keys_inside() {
    let folder = tempfile::tempdir().unwrap();
    let store = FileStore::new(folder.path().join("store"));
    store_contract::check(&store).await;
    assert!(store.get("../outside").await.is_err());
    assert!(store.create("/outside", "x".into()).await.is_err());
}
