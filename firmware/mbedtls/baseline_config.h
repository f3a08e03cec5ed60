/* Mbed TLS for the schemes that the paper did not measure: its defaults, so SHA-256 is the faster
 * of its two forms. The linker drops whatever an image does not reach. */
#define MBEDTLS_BLOCK_CIPHER_NO_DECRYPT /* GCM never runs AES backwards: half of the tables go */
#define MBEDTLS_HAVE_ASM                /* bignum's Thumb-1 multiply loop */

#define MBEDTLS_AES_C
#define MBEDTLS_ASN1_PARSE_C
#define MBEDTLS_ASN1_WRITE_C
#define MBEDTLS_BIGNUM_C
#define MBEDTLS_CHACHA20_C
#define MBEDTLS_CHACHAPOLY_C
#define MBEDTLS_GCM_C
#define MBEDTLS_HKDF_C
#define MBEDTLS_LMS_C
#define MBEDTLS_MD_C
#define MBEDTLS_OID_C
#define MBEDTLS_PKCS1_V15
#define MBEDTLS_POLY1305_C
#define MBEDTLS_RSA_C
#define MBEDTLS_SHA256_C

/* LMS hashes through PSA, which insists on a generator. Nothing here draws from one. */
#define MBEDTLS_PSA_CRYPTO_C
#define MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG
/* Without this, PSA would copy each input to the heap, even a whole firmware image. */
#define MBEDTLS_PSA_ASSUME_EXCLUSIVE_BUFFERS
