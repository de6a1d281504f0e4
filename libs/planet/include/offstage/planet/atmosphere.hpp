#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "offstage/buffer.hpp"
#include "offstage/context.hpp"
#include "offstage/result.hpp"

// Link offstage::atmosphere, which needs no GPU. Lengths are in radii of the body.
namespace offstage::planet {

/// How an atmosphere looks. Colours are linear, and only their hue counts.
struct Haze {
  /// What the gas scatters, and so the sky's colour overhead.
  std::array<float, 3> zenith{0.175F, 0.41F, 1};
  /// What the dust scatters, low down and round the sun.
  std::array<float, 3> limb{1, 1, 1};
  /// The Earth's is 1. From 0 to 100.
  float thickness = 1;

  bool operator==(const Haze&) const = default;
};

/// Both kinds of matter thin out exponentially, and neither absorbs.
struct AirRecipe {
  /// Scattering per unit of length, at the datum.
  std::array<float, 3> rayleigh{};
  float rayleighHeight = 0;
  std::array<float, 3> aerosol{};
  float aerosolHeight = 0;
  float topRatio = 0;
};

/// The tables of Bruneton and Neyret (2008) and Hillaire (2020). It does not poll for cancellation.
struct BakeAtmosphere {
  static constexpr std::string_view name = "render.bakeAtmosphere";
  static constexpr int version = 2;

  static constexpr int transmittance_width = 512;
  static constexpr int transmittance_height = 64;
  static constexpr int scattering_side = 32;

  struct Request {
    Haze haze{};
    /// The top of the air over the radius, from 1.001 to 2.
    float topRatio = 1.016F;
    /// Gives the tables as 16-bit floats, which any device can filter, and leaves the others empty.
    bool halves = false;

    static constexpr std::array<std::string_view, 1> optional_fields{"halves"};

    bool operator==(const Request&) const = default;
  };

  /// Both tables are RGBA, row by row. In each, x and y run from 0 at the first texel to 1 at the
  /// last, and y squared is the height as a share of the air's.
  struct Response {
    AirRecipe recipe{};
    /// What gets through from there to space. The cosine of the zenith angle runs from the
    /// horizon's to 1, with x squared.
    Buffer<float> transmittance{};
    /// The light that has been scattered more than once, for each unit of the sun's irradiance and
    /// of scattering. The cosine of the sun's zenith angle is 2x - 1.
    Buffer<float> multipleScattering{};
    /// The same, as the bits of `rgba16float` texels.
    Buffer<std::uint16_t> transmittanceHalves{};
    Buffer<std::uint16_t> multipleScatteringHalves{};

    static constexpr std::array<std::string_view, 2> optional_fields{"transmittanceHalves",
                                                                     "multipleScatteringHalves"};
  };

  static Result<Response> run(const Request& request, Context& context);
  static Request example() { return {}; }
};

}  // namespace offstage::planet
