#pragma once

#include "fly/tour.hpp"

namespace offstage::render {

class SdlWindow;

}  // namespace offstage::render

namespace offstage::cli::fly {

/// Flies by mouse and keyboard, from a descent to `first`, until the user closes the window. The
/// tour must be on that window.
void fly_by_hand(Tour& tour, TileSupply& supply, render::SdlWindow& window,
                 const universe::Seed& seed, planet::Destination first);

}  // namespace offstage::cli::fly
