//! For `#[serde(with)]` on floats that are saved. JSON has no infinity and no NaN, so text formats get their names.

use glam::{Quat, Vec2, Vec3};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error, Unexpected, Visitor},
};
use std::fmt;

pub fn serialize<T: Reals, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.store().serialize(serializer)
}

pub fn deserialize<'de, T: Reals, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Stored::deserialize(deserializer).map(T::load)
}

/// Something that is made of floats.
pub trait Reals {
    /// The same shape, with a [`Real`] for each.
    type Stored: Serialize + DeserializeOwned;
    fn store(&self) -> Self::Stored;
    fn load(stored: Self::Stored) -> Self;
}

pub struct Real<T>(T);

impl<T: Copy + Into<f64> + Serialize> Serialize for Real<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wide: f64 = self.0.into();
        if wide.is_finite() || !serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            serializer.collect_str(&wide)
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Real<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return T::deserialize(deserializer).map(Self);
        }
        T::deserialize(serde::de::value::F64Deserializer::new(deserializer.deserialize_any(NumberOrName)?)).map(Self)
    }
}

struct NumberOrName;

impl Visitor<'_> for NumberOrName {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a number, "inf", "-inf" or "NaN""#)
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<f64, E> {
        name.parse().map_err(|_| E::invalid_value(Unexpected::Str(name), &self))
    }

    /// Saves before version 5 have JSON's `null` for infinity.
    fn visit_unit<E>(self) -> Result<f64, E> {
        Ok(f64::INFINITY)
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Reals for $float {
            type Stored = Real<Self>;

            fn store(&self) -> Real<Self> {
                Real(*self)
            }

            fn load(stored: Real<Self>) -> Self {
                stored.0
            }
        }
    )*};
}

floats!(f32, f64);

/// Each is stored under glam's name for it, and as glam does.
macro_rules! vectors {
    ($($vector:ident as $stored:ident $name:literal ($($lane:ident: $float:ty),*);)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename = $name)]
        pub struct $stored($(Real<$float>),*);

        impl Reals for $vector {
            type Stored = $stored;

            fn store(&self) -> $stored {
                $stored($(Real(self.$lane)),*)
            }

            fn load($stored($($lane),*): $stored) -> Self {
                Self::from_array([$($lane.0),*])
            }
        }
    )*};
}

vectors! {
    Vec2 as StoredVec2 "Vec2" (x: f32, y: f32);
    Vec3 as StoredVec3 "Vec3" (x: f32, y: f32, z: f32);
    Quat as StoredQuat "Quat" (x: f32, y: f32, z: f32, w: f32);
}

impl<T: Reals> Reals for Option<T> {
    type Stored = Option<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.as_ref().map(T::store)
    }

    fn load(stored: Self::Stored) -> Self {
        stored.map(T::load)
    }
}

impl<T: Reals> Reals for Vec<T> {
    type Stored = Vec<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.iter().map(T::store).collect()
    }

    fn load(stored: Self::Stored) -> Self {
        stored.into_iter().map(T::load).collect()
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),*))*) => {$(
        impl<$($part: Reals),*> Reals for ($($part,)*) {
            type Stored = ($($part::Stored,)*);

            fn store(&self) -> Self::Stored {
                ($(self.$at.store(),)*)
            }

            fn load(stored: Self::Stored) -> Self {
                ($($part::load(stored.$at),)*)
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2));
