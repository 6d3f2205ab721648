//! What every [`Store`] must do.

use bytes::Bytes;
use frameaudit_engine::store::Store;

pub async fn check(store: &dyn Store) {
    let key = "contract/é +%/one.json";
    assert_eq!(store.get(key).await.unwrap(), None);
    assert!(!store.replace(key, Bytes::from("x"), "\"0\"").await.unwrap(), "an absent key has no tag to match");
    assert!(store.create(key, Bytes::from("first")).await.unwrap());
    assert!(!store.create(key, Bytes::from("second")).await.unwrap());

    let first = store.get(key).await.unwrap().unwrap();
    assert_eq!(first.bytes, "first");
    assert!(store.replace(key, Bytes::from("third"), &first.tag).await.unwrap());
    assert!(!store.replace(key, Bytes::from("fourth"), &first.tag).await.unwrap(), "the tag is stale");
    assert_eq!(store.get(key).await.unwrap().unwrap().bytes, "third");

    for other in ["contract/b", "contract/a", "contracts/elsewhere"] {
        assert!(store.create(other, Bytes::new()).await.unwrap());
    }
    assert_eq!(store.list("contract/").await.unwrap(), ["contract/a", "contract/b", key]);
    assert_eq!(store.list_from("contract/", "", 2).await.unwrap(), ["contract/a", "contract/b"]);
    assert_eq!(store.list_from("contract/", "contract/a", 5).await.unwrap(), ["contract/b", key]);
    assert_eq!(store.list_from("contract/é", "", 5).await.unwrap(), [key]);
    assert_eq!(store.list("nowhere/").await.unwrap(), [""; 0]);

    store.delete(key).await.unwrap();
    store.delete(key).await.unwrap();
    assert_eq!(store.get(key).await.unwrap(), None);
}
