/* ML-KEM from K-PKE (FIPS 203, section 6), and the checks of its keys (section 7). */
#include "ml_kem/kem.h"

#include <string.h>

#include "common/secrets.h"

#define HASH_BYTES 32

/* How far below an operation its calls hold secrets, as GCC 12 compiles them. */
#define CALLEES_STACK_BYTES 480

/* dk is s, ek, H(ek) and z. */
static size_t ek_size(const kem_parameters *set) {
    return kem_vector_bytes(set) + KEM_SEED_BYTES;
}

/* The function H (equation 4.4). */
KEM_NOINLINE static void hash_ek(m0plus_sponge *sponge, uint8_t hash[HASH_BYTES], const uint8_t *ek,
                                 size_t ek_bytes) {
    m0plus_sponge_start(sponge, M0PLUS_SHA3_256_RATE);
    m0plus_sponge_absorb(sponge, ek, ek_bytes);
    m0plus_sponge_finish(sponge, M0PLUS_SHA3_SUFFIX);
    m0plus_sponge_squeeze(sponge, hash, HASH_BYTES);
}

/* The function G (equation 4.5), of a seed and what follows it. */
KEM_NOINLINE static void derive_seeds(kem_work *work, const uint8_t *seed, const uint8_t *rest,
                                      size_t rest_bytes) {
    m0plus_sponge *sponge = &work->sponge;
    m0plus_sponge_start(sponge, M0PLUS_SHA3_512_RATE);
    m0plus_sponge_absorb(sponge, seed, KEM_SEED_BYTES);
    m0plus_sponge_absorb(sponge, rest, rest_bytes);
    m0plus_sponge_finish(sponge, M0PLUS_SHA3_SUFFIX);
    m0plus_sponge_squeeze(sponge, work->seeds, sizeof work->seeds);
}

KEM_NOINLINE uint32_t m0plus_kem_difference(const uint8_t *a, const uint8_t *b, size_t bytes) {
    typedef uint32_t __attribute__((may_alias)) word;
    uint32_t difference = 0;
    if (((uintptr_t)a | (uintptr_t)b | bytes) % sizeof(word) == 0) {
        for (size_t i = 0; i < bytes; i += sizeof(word)) {
            difference =
                m0plus_opaque(difference | (*(const word *)(a + i) ^ *(const word *)(b + i)));
        }
    } else {
        for (size_t i = 0; i < bytes; i++) {
            difference = m0plus_opaque(difference | (a[i] ^ b[i]));
        }
    }
    return difference;
}

/* Covers the frames of the calls that have just returned, where the compiler may have left secrets
 * that no variable names. */
KEM_NOINLINE static void wipe_stack(void) {
    uint8_t frames[CALLEES_STACK_BYTES];
    m0plus_wipe(frames, sizeof frames);
}

/* Not inlined, or the secret would be left in registers that wipe_stack then pushes. */
KEM_NOINLINE static void copy_secret(uint8_t *to, const uint8_t *from) {
    memcpy(to, from, KEM_SEED_BYTES);
}

/* Algorithm 16. */
void m0plus_kem_keygen(const kem_parameters *set, uint8_t *ek, uint8_t *dk, const uint8_t *random) {
    uint8_t *dk_ek = dk + kem_vector_bytes(set), *hash = dk_ek + ek_size(set);
    kem_work work;
    work.set = set;
    /* An aligned copy of s goes where ek, which is 32 bytes longer, then overwrites it. */
    work.y = (kem_encoded *)(dk_ek + -(uintptr_t)dk_ek % _Alignof(kem_encoded));
    derive_seeds(&work, random, &set->k, 1);
    m0plus_kem_pke_keygen(&work, ek, dk);
    memcpy(dk_ek, ek, ek_size(set));
    hash_ek(&work.sponge, hash, ek, ek_size(set));
    copy_secret(hash + HASH_BYTES, random + KEM_SEED_BYTES);
    m0plus_wipe(&work, sizeof work);
    wipe_stack();
}

/* Algorithm 17. */
void m0plus_kem_encaps(const kem_parameters *set, kem_encoded *y, uint8_t *ciphertext,
                       uint8_t *secret, const uint8_t *ek, const uint8_t *random) {
    kem_work work;
    work.set = set;
    work.y = y;
    hash_ek(&work.sponge, work.seeds, ek, ek_size(set));
    derive_seeds(&work, random, work.seeds, HASH_BYTES);
    m0plus_kem_pke_encrypt(&work, ek, random, ciphertext, NULL);
    copy_secret(secret, work.seeds);
    m0plus_wipe(y, kem_vector_bytes(set));
    m0plus_wipe(&work, sizeof work);
    wipe_stack();
}

/* Algorithm 18. Not inlined, so that the verdict is only ever in frames that wipe_stack covers. */
KEM_NOINLINE static void decapsulate(kem_work *work, uint8_t *secret, const uint8_t *ciphertext,
                                     const uint8_t *dk) {
    const kem_parameters *set = work->set;
    const uint8_t *ek = dk + kem_vector_bytes(set), *hash = ek + ek_size(set);
    m0plus_kem_pke_decrypt(work, dk, ciphertext);
    derive_seeds(work, work->message, hash, HASH_BYTES);
    uint32_t difference = m0plus_kem_pke_encrypt(work, ek, work->message, NULL, ciphertext);

    /* The function J (equation 4.4), of z and the ciphertext, gives the secret if that is rejected.
     */
    m0plus_sponge *sponge = &work->sponge;
    m0plus_sponge_start(sponge, M0PLUS_SHAKE256_RATE);
    m0plus_sponge_absorb(sponge, hash + HASH_BYTES, KEM_SEED_BYTES);
    m0plus_sponge_absorb(sponge, ciphertext, (set->k * set->du + set->dv) * (KEM_N / 8u));
    m0plus_sponge_finish(sponge, M0PLUS_SHAKE_SUFFIX);
    m0plus_sponge_squeeze(sponge, secret, M0PLUS_ML_KEM_SECRET_BYTES);

    uint32_t accepted =
        m0plus_opaque(((difference | -difference) >> 31) - 1); /* All ones or none. */
    for (size_t i = 0; i < M0PLUS_ML_KEM_SECRET_BYTES; i++) {
        secret[i] ^= (uint8_t)(accepted & (secret[i] ^ work->seeds[i]));
    }
}

void m0plus_kem_decaps(const kem_parameters *set, kem_encoded *y, uint8_t *secret,
                       const uint8_t *ciphertext, const uint8_t *dk) {
    kem_work work;
    work.set = set;
    work.y = y;
    decapsulate(&work, secret, ciphertext, dk);
    m0plus_wipe(y, kem_vector_bytes(set));
    m0plus_wipe(&work, sizeof work);
    wipe_stack();
}

m0plus_ml_kem_status m0plus_kem_check_ek(const kem_parameters *set, const uint8_t *ek,
                                         size_t ek_bytes) {
    if (ek_bytes != ek_size(set)) {
        return M0PLUS_ML_KEM_WRONG_LENGTH;
    }
    /* q is 0xd01, so the top four bits settle all but a few coefficients. */
    for (const uint8_t *end = ek + kem_vector_bytes(set); ek < end; ek += 3) {
        if (__builtin_expect((uint32_t)ek[1] << 28 >= 0xdu << 28 || ek[2] >= 0xd0, 0) &&
            ((ek[0] | (ek[1] & 0x0f) << 8) >= KEM_Q || (ek[1] >> 4 | ek[2] << 4) >= KEM_Q)) {
            return M0PLUS_ML_KEM_UNREDUCED_EK;
        }
    }
    return M0PLUS_ML_KEM_OK;
}

/* It reads only the public parts of dk. */
m0plus_ml_kem_status m0plus_kem_check_dk(const kem_parameters *set, const uint8_t *dk,
                                         size_t dk_bytes) {
    if (dk_bytes != kem_vector_bytes(set) + ek_size(set) + HASH_BYTES + KEM_SEED_BYTES) {
        return M0PLUS_ML_KEM_WRONG_LENGTH;
    }
    const uint8_t *ek = dk + kem_vector_bytes(set);
    m0plus_sponge sponge;
    uint8_t hash[HASH_BYTES];
    hash_ek(&sponge, hash, ek, ek_size(set));
    return m0plus_kem_difference(hash, ek + ek_size(set), HASH_BYTES) ? M0PLUS_ML_KEM_DAMAGED_DK
                                                                      : M0PLUS_ML_KEM_OK;
}
