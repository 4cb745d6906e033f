# Builds driver.cpp with the core's objects, for check-platforms.sh.

include src/Makevars

CORE = $(filter-out RcppExports.o r_%,$(OBJECTS)) driver.o
VPATH = src tools/platforms

$(OUT)/driver.exe: $(addprefix $(OUT)/,$(CORE))
	$(CXX) -static $^ $(PKG_LIBS) -o $@

$(OUT)/%.o: %.cpp
	mkdir -p $(@D)
	$(CXX) -std=gnu++17 -O2 -DNDEBUG -MMD -Isrc -isystem $(EIGEN) \
	  $(PKG_CPPFLAGS) -c $< -o $@

-include $(wildcard $(OUT)/*.d $(OUT)/*/*.d)
