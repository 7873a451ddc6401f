//! Tests of where a password and a private key start and end.

use super::built_in::BUILT_IN;
use super::scoring::assert_marks;

#[test]
fn a_password_is_found_whole() {
    assert_marks(
        &BUILT_IN,
        &[
            "password: «Tulip482'Zq9Lm2x»",
            "password: «Tulip482\"Zq9Lm2x»",
            "password: «Tulip482',Zq9Lm2x»",
            "password: «O'Brien4821x»",
            "password: «Tulip482&Zq9=Lm2x»",
            "password: `«Tulip482 Zq9Lm2x»`",
            "password: `«my Tulip482 is long»`",
            "password: `` «Tulip482`Zq9Lm2x» ``",
            "password: '«Tulip482''Zq9Lm2x»'",
            "export DB_PASSWORD='«Tulip482'\\''Zq9Lm2x»' && make",
            "Server=db;Pwd=«Tulip482'Zq9Lm2x»;Encrypt=true",
            "<password>«Tulip482 Zq9Lm2x»</password>",
            "| User | Password |\n|---|---|\n| ops | «Tulip482\\|Zq9Lm2x» |",
            "The password is «Tulip482`Zq9Lm2x», she said.",
            "The password is «zq,lm&x'Tulip482» now.",
            "The password is «Tulip482:Zq9Lm2x».",
            "The password is «Tulip482€Zq9Lm2x».",
            "The password is “«blue's Tulip482»”.",
            "Signed in as dana with **«Tulip482 Zq9Lm2x»** today.",
            "`«Tulip482 Zq9Lm2x»` is the admin password.",
            "The archive opens with «Harbor@2031(Zq9Lm2x».",
            "mysql -u ops -p'«Tulip482 Zq9Lm2x»' shop",
            "deploy --password '«Tulip482x;»' now",
            "curl -u \"ops:«Tulip482'Zq9 Lm2x»\" https://example.com",
            "postgres://app:«Tulip482'Zq9#Lm@2x»@db.example.com/shop",
            "postgres://app:«Tulip482@Zq9/Lm2x»@db.example.com/shop",
            "app:«Tulip482:Zq9Lm2x»@tcp(db:3306)/shop",
        ],
    );
}

#[test]
fn a_password_ends_before_the_text_round_it() {
    assert_marks(
        &BUILT_IN,
        &[
            "Use 'password: «Tulip482x»' and don't tell.",
            "Run `PGPASSWORD=«Tulip482x» psql shop` first.",
            "password: `mysql -u ops -p«Tulip482x» shop`",
            "She said \"«Tulip482x» is the password\" and left.",
            "The password is \"«Tulip482x»,\" she said.",
            "The password «Tulip482x»'ll expire.",
            "The users' password is «Tulip482x» and the admins' is not.",
            "Password: **«Tulip482x» (changed on Monday)**",
            "Password for `ops`: «Tulip482x» on `prod`",
            "password: \"«Tulip482x» and more prose without an end",
            "Login: `ops / «Tulip482x»`",
            "|ops|password|«Tulip482x»|Zq9|",
            "{'user':'ops','password':'«Tulip482x»','host':'db'}",
            "<input password=\"«Tulip482x»\"name=\"a\">",
            "curl -d \"user=ops&password=«Tulip482x»&s3Id=4\" host",
            "token: \"Bearer «<<alnum 24>>»\"",
            "https://app:«Tulip482x»@example.com?mail=a@b.io",
            "API key: `pk_live_<<alnum 24>> marlow`",
        ],
    );
}

#[test]
fn a_private_key_holds_key_material_only() {
    assert_marks(
        &BUILT_IN,
        &[
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>\n<<base64 64>>»\nDeploys\nhappen on Friday.",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\nsrc/components/settings/Panel.tsx has it",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\n\n## AuthenticationProviderFactory",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\nDEPLOY_TARGET=staging",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\nvariant=\"fp16\"",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\n<<hex 64>>",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\n=======",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>\n<<base64 30>>» (cut off)",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\nDeploys happen on Friday\n- END of the notes",
            "-----BEGIN PRIVATE KEY-----\n«<<base64 64>>»\nsome lines left out\n«<<base64 64>>\nabcd»\n-----END PRIVATE KEY-----",
            "-----BEGIN PRIVATE KEY-----\r\n«<<base64 64>>\r\n<<base64 6>>==»\r\nDeploys\r\n",
            "-----BEGIN PRIVATE KEY-----\nsrc/components/settings/panels/keys/loader reads it",
            "  -----BEGIN RSA PRIVATE KEY-----\n  «<<base64 64>>\n  <<base64 64>>»\n  Deploys\n",
            "> -----BEGIN EC PRIVATE KEY-----\n> «<<base64 64>>\n> <<base64 11>>=»\n> Deploys\n",
            "key=\"-----BEGIN PRIVATE KEY-----\\n«<<base64 64>>\\n<<base64 64>>»\\nDeploys\\nhappen\"",
            "{\"k\": \"-----BEGIN PRIVATE KEY-----\\n«<<base64 64>>»\", \"authenticationProviderName\": 1}",
            "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n«<<base64 64>>\n<<base64 10>>==\n=<<base64 4>>»\nDeploys",
            "Private-Lines: 2\n«<<base64 64>>\n<<base64 64>>»\n\nDeploys\nFriday\n",
            "> Private-Lines: 2\n> «<<base64 64>>\n> <<base64 8>>»\n> Private-MAC: 00",
            "\"Private-Lines: 2\\n«<<base64 64>>\\n<<base64 20>>»\\nDeploys\\n\"",
        ],
    );
}
