use super::*;

struct Tree(tempfile::TempDir);

impl Tree {
    /// `@` in a path stands for `lib/linux/<arch>`, and `T` for the tiling folder.
    fn with(files: &[&str]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|file| tree.write(file, ""));
        tree
    }

    fn path(&self, short: &str) -> PathBuf {
        let arch = for_this_machine("lib");
        let long = short.replace("/T/", &format!("/{TILING}/")).replace("TBE", TBE);
        self.0.path().join(long.replace('@', arch.to_str().unwrap()).replace('$', folders::LIBRARY))
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    #[track_caller]
    fn assert_order(&self, custom: &[&str], loader: Loader, expected: &[&str]) {
        let custom = env::join_paths(custom.iter().map(|package| self.path(package))).unwrap();
        let expected: Vec<_> = expected.iter().map(|file| self.path(file)).collect();
        assert_eq!(Search::new(&custom, self.path("opp")).libraries(loader), expected);
    }
}

#[test]
fn each_loader_opens_its_own_files() {
    let (legacy, nn) =
        ("opp/built-in/TBE/op_host/@/a_legacy.so", "opp/built-in/TBE/op_host/@/b.so");
    let tree =
        Tree::with(&["p/T/@/$", "p/T/@/a.so", "p/T/@/b.so.1", "p/T/liboptiling.so", legacy, nn]);
    let custom = ["absent", "p"];
    tree.assert_order(&custom, Loader::Aclnn, &["p/T/@/$", nn, legacy]);
    tree.assert_order(&custom, Loader::Compiler, &["p/T/liboptiling.so", nn, legacy]);
    tree.assert_order(&custom, Loader::Graph, &["p/T/@/a.so", "p/T/@/$", nn, legacy]);

    tree.write("p/TBE/op_master/@/m.so", "");
    tree.assert_order(&custom, Loader::Graph, &["p/TBE/op_master/@/m.so", nn, legacy]);
}

#[test]
fn graphs_put_a_package_with_prototypes_ahead_of_a_bare_one() {
    let (ours, proto, theirs) = ("ours/T/@/$", "vendors/v/op_proto/@/p.so", "vendors/v/T/@/$");
    let tree = Tree::with(&[ours, proto, theirs]);
    tree.assert_order(&["ours", "vendors/v"], Loader::Aclnn, &[ours, theirs]);
    tree.assert_order(&["ours", "vendors/v"], Loader::Graph, &[proto, theirs, ours]);
}

#[test]
fn graphs_put_a_vendor_without_prototypes_behind_the_built_in_tilings() {
    let (vendor, built_in) = ("vendors/v/T/@/$", "opp/built-in/T/@/libopmaster_rt2.0.so");
    let tree = Tree::with(&[vendor, built_in]);
    tree.assert_order(&["vendors/v"], Loader::Aclnn, &[vendor, built_in]);
    tree.assert_order(&["vendors/v"], Loader::Graph, &[built_in, vendor]);
}

#[test]
fn the_loaders_read_the_list_of_vendors_differently() {
    let (a, b) = ("opp/vendors/a/T/@/$", "opp/vendors/b/T/@/$");
    let tree = Tree::with(&[a, b]);
    for (config, aclnn, graph) in [
        ("load_priority=b,a\r\n", &[b, a][..], &[b, a][..]),
        ("load_priority=b, a", &[b], &[b, a]),
        ("# vendors\nload_priority=a", &[a], &[]),
        ("", &[], &[]),
    ] {
        tree.write("opp/vendors/config.ini", config);
        tree.assert_order(&[], Loader::Aclnn, aclnn);
        tree.assert_order(&[], Loader::Graph, graph);
    }
}
